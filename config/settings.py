"""Every setting, read from flags, then SIDESTREAM_* variables, then sidestream.toml, then the defaults."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError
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
    256
    """

    model_config = SettingsConfigDict(env_prefix="SIDESTREAM_", env_ignore_empty=True, frozen=True)

    # Storage
    db: str = Field("sqlite:///sidestream.db", description="The database, as a SQLAlchemy URL.")
    key_file: Path | None = Field(
        None, description="The pseudonym key. By default beside a SQLite file, otherwise `sidestream.key`."
    )
    retention_days: int = Field(365, ge=1, description="Days that text, links and dead letters are kept.")

    # Reading posts
    watchlist: Path = Field(Path("watchlist.toml"), description="The watched drugs. No file means all drugs.")
    batch_size: int = Field(256, ge=1, description="Posts in a micro-batch.")
    batch_wait_s: float = Field(0.25, gt=0, description="How long a live post waits for its batch to fill.")
    workers: int | None = Field(
        None, ge=1, description="Model processes for a large `replay` or `annotate`. By default one a core."
    )
    profile: Literal["default", "accurate"] = Field(
        "default", description="`accurate` reads more posts with the larger tagger, more slowly."
    )
    device: Literal["auto", "cpu", "cuda"] = Field("auto", description="Where the models run.")
    threads: int = Field(1, ge=1, description="CPU threads for each model.")
    models: Path | None = Field(
        None, description="A folder of retrained models. Those that it lacks are the bundled ones."
    )
    data: Path | None = Field(None, description="The folder of corpora for `train` and `evaluate`.")
    vocabulary: Path = Field(Path("vocabulary.csv"), description="A team's own synonyms and concepts.")
    serious: Path = Field(DEFAULTS / "serious.toml", description="The serious events.")
    intended: Path = Field(DEFAULTS / "intended.toml", description="The intended effects of drugs.")
    glossary: Path = Field(DEFAULTS / "glossary.tsv", description="Plain names for patient summaries.")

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
