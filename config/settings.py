"""Every setting, read from flags, then SIDESTREAM_* variables, then sidestream.toml, then the defaults."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from .errors import UserError
from .files import read_toml

DEFAULTS = Path(__file__).parent
SETTINGS_FILE = Path("sidestream.toml")


class Settings(BaseSettings):
    """The settings of one process. Each field's description is its line in docs/configuration.md.

    >>> Settings(db="sqlite:///trial.db").batch_size
    512
    """

    model_config = SettingsConfigDict(env_prefix="SIDESTREAM_", env_ignore_empty=True, frozen=True)

    # Storage
    db: str = Field("sqlite:///sidestream.db", description="The database, as a SQLAlchemy URL.")
    key_file: Path | None = Field(
        None, description="The pseudonym key. By default beside a SQLite file, otherwise `sidestream.key`."
    )
    retention_days: int = Field(365, ge=1, description="Days that text, links and dead letters are kept.")

    # Kafka
    kafka: str | None = Field(None, description="The brokers, as HOST:PORT with commas between them.")
    kafka_prefix: str = Field(
        "sidestream", pattern=r"^[A-Za-z0-9_.-]{1,200}$", description="How topics' and groups' names begin."
    )
    kafka_partitions: int = Field(8, ge=1, description="A new topic's partitions, and so its most workers.")
    kafka_retention_days: float = Field(3, gt=0, le=3650, description="Days that Kafka's topics keep a post.")
    kafka_tls: bool = Field(False, description="Reach the brokers over TLS.")
    kafka_ca_file: Path | None = Field(None, description="The PEM authority that signed their certificates.")
    kafka_cert_file: Path | None = Field(None, description="Our certificate and its key, for mutual TLS.")
    kafka_user: str | None = Field(None, description="The name for SASL.")
    kafka_password: SecretStr | None = Field(None, description="The password for SASL.")
    kafka_sasl: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        "PLAIN", description="The SASL mechanism."
    )
    metrics_host: str = Field("127.0.0.1", description="Where long-running commands serve `/metrics`.")
    metrics_port: int | None = Field(
        None,
        ge=0,
        le=65535,
        description="Its port: 9464 for `run` and `worker`, 9465 for `collect`, 0 for none.",
    )

    # The review page
    host: str = Field("127.0.0.1", description="Where `serve` listens. Any but loopback needs a user.")
    port: int = Field(8000, ge=0, le=65535, description="The port that `serve` listens on.")
    allowed_hosts: list[str] = Field([], description="The host names under which people reach the page.")
    open_metrics: bool = Field(False, description="Let other machines read `/metrics` without a token.")

    # Alerts
    groups: Path = Field(DEFAULTS / "groups.toml", description="Concepts that are watched together.")
    spike_min_people: int = Field(4, ge=2, description="The fewest different people who make a spike.")
    spike_sensitivity: float = Field(
        1, gt=0, le=1000, description="At 10, weaker rises alert, with about ten times the false alerts."
    )
    webhook_url: SecretStr | None = Field(None, description="Gets each new alert as a POST of JSON.")
    sider_url: str = Field(
        "https://sideeffects.embl.de/media/download", description="Where `vocab import` downloads SIDER."
    )
    public_url: str = Field("http://127.0.0.1:8000", description="The page's address, for links in alerts.")
    recipients: Path = Field(Path("recipients.toml"), description="Who is told of what, by e-mail or chat.")

    # Cases
    case_sender: str | None = Field(None, description="Your organisation's identifier in E2B(R3) files.")
    case_receiver: str | None = Field(None, description="The identifier of the database that imports them.")
    case_country: str | None = Field(
        None, pattern=r"^[A-Za-z]{2}$", description="The ISO code of the country in which cases are received."
    )
    case_sender_type: int = Field(
        1, ge=1, le=7, description="What you are in E2B(R3): 1 a company, 2 a regulator, 6 other."
    )
    case_serious_days: int = Field(15, ge=1, le=3650, description="Days until a serious case is due.")
    case_other_days: int = Field(90, ge=1, le=3650, description="Days until any other case is due.")

    # Reading posts
    watchlist: Path = Field(Path("watchlist.toml"), description="The watched drugs. No file means all drugs.")
    batch_size: int = Field(512, ge=1, description="Posts in a micro-batch.")
    batch_wait_s: float = Field(0.25, gt=0, description="How long a live post waits for its batch to fill.")
    workers: int | None = Field(
        None, ge=1, description="Model processes for a large `replay` or `annotate`. By default one a core."
    )
    profile: Literal["fast", "default", "accurate"] = Field(
        "default",
        description="What the larger tagger reads: `fast` only what may be serious, `accurate` everything.",
    )
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="Where the models run.")
    threads: int = Field(1, ge=1, description="CPU threads for each model.")
    models: Path | None = Field(
        None, description="A folder of retrained models. Those that it lacks are the bundled ones."
    )
    data: Path | None = Field(None, description="The folder of corpora for `train` and `evaluate`.")
    vocabulary: Path = Field(Path("vocabulary.csv"), description="A team's own synonyms and concepts.")
    serious: Path = Field(
        DEFAULTS / "serious.toml", description="The serious events: TOML, CSV or a workbook."
    )
    intended: Path = Field(DEFAULTS / "intended.toml", description="The intended effects of drugs.")
    glossary: Path = Field(DEFAULTS / "glossary.tsv", description="Plain names for patient summaries.")
    glossary_fr: Path = Field(DEFAULTS / "glossary-fr.tsv", description="The same in French.")
    patient_sheet: Path = Field(
        DEFAULTS / "patient-sheet.toml",
        description="The effects that a summary merges, and its warning signs.",
    )

    # Archives and live sources
    subreddit_drugs: dict[str, str] = Field({}, description="The drug that each subreddit is about.")
    source_stall_s: float = Field(45, gt=0, description="Silence after which a source is reconnected.")
    source_retry_s: float = Field(1, gt=0, description="The first wait before reconnecting. It doubles.")
    bluesky_url: str = Field(
        "wss://jetstream.us-east.bsky.network,wss://jetstream.us-west.bsky.network",
        description="Jetstream's hosts, with commas between them. The next takes over when one fails.",
    )
    bluesky_search_url: str = Field("https://api.bsky.app", description="Where `--since` searches.")
    bluesky_login_url: str = Field("https://bsky.social", description="Where it searches with a login.")
    bluesky_handle: str | None = Field(None, description="An account for `--since` to search as.")
    bluesky_app_password: SecretStr | None = Field(None, description="An app password of that account.")
    x_url: str = Field("https://api.x.com", description="X's API.")
    x_token: SecretStr | None = Field(None, description="The bearer token of an X app.")
    x_monthly_posts: int = Field(10_000, ge=1, description="Posts to read from X in a calendar month.")
    x_max_rules: int = Field(1000, ge=1, description="The rules that your X plan allows.")
    x_rule_characters: int = Field(1024, ge=1, description="The length of rule that your X plan allows.")
    x_rule_suffix: str = Field("-is:retweet lang:en", description="Operators added to each rule.")
    x_rule_tag: str = Field("sidestream", min_length=1, description="Marks the rules that are ours.")
    x_keep_posts: bool = Field(False, description="Keep live X posts' text, link and id, if licensed to.")
    x_digest_days: int = Field(30, ge=1, description="Days that withheld posts keep their keyed digests.")
    mastodon_url: str | None = Field(None, description="The Mastodon instance.")
    mastodon_token: SecretStr | None = Field(None, description="A user's token with `read:statuses`.")
    mastodon_stream: Literal["public", "public/local", "public/remote"] = Field(
        "public", description="All that the instance sees, its own accounts' posts, or the others."
    )

    @field_validator("*")
    @classmethod
    def _expand_home(cls, value: object) -> object:
        """No shell expands a `~` in the settings file."""
        return Path(os.path.expanduser(value)) if isinstance(value, Path) else value  # noqa: PTH111

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        from_file = read_toml(SETTINGS_FILE) if SETTINGS_FILE.exists() else {}
        return init_settings, env_settings, InitSettingsSource(settings_cls, from_file)


def load_settings(**flags: Any) -> Settings:
    """Read the settings; a flag that is None was not given. Raises UserError for a bad value.

    >>> load_settings(db=None, profile="accurate").profile
    'accurate'
    """
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        # The value is left out, because it may be a password.
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            raise UserError(f"{SETTINGS_FILE} has an unknown setting {name!r}") from None
        raise UserError(f"setting {name}: {problem['msg']}") from None
    except SettingsError as error:
        raise UserError(f"{error}; lists and tables in variables are written as JSON") from None
