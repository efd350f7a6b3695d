"""How both clients reach the broker, and what their failures mean."""

import logging
import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kafka import KafkaAdminClient, errors

from ...config import Settings, UserError
from ..sink import Unavailable

CONNECT_TIMEOUT_S = 10

_ADDRESS = re.compile(r"(?:kafka://)?(\[[0-9a-fA-F:]+\]|[\w.-]+)(?::(\d{1,5}))?")
_REFUSALS = (
    errors.AuthorizationError,
    errors.InvalidConfigurationError,
    errors.InvalidReplicationFactorError,
    errors.MessageSizeTooLargeError,
    errors.PolicyViolationError,
    errors.SaslAuthenticationFailedError,
    errors.UnsupportedSaslMechanismError,
    errors.UnsupportedVersionError,
)


class _Causes(logging.Handler):
    """kafka-python reports any failure to connect as a timeout, and tells the cause only to its log."""

    latest: Exception | None = None

    def emit(self, record: logging.LogRecord) -> None:
        for argument in record.args or ():
            if isinstance(argument, Exception) and not isinstance(argument, errors.KafkaTimeoutError):
                self.latest = argument


# The libraries log each failed attempt, many times a second. We report an outage once for each wait.
for _library in ("kafka", "aiokafka", "faust", "mode"):
    logging.getLogger(_library).propagate = False
    logging.getLogger(_library).addHandler(logging.NullHandler())


def brokers(settings: Settings) -> list[str]:
    """Each broker as `host:port`. Raises UserError if the setting is absent or malformed."""
    if not settings.kafka:
        raise UserError("set SIDESTREAM_KAFKA to a broker's HOST:PORT; `make up` writes it to .local/env")
    matches = [_ADDRESS.fullmatch(address.strip()) for address in settings.kafka.split(",")]
    addresses = [
        f"{match[1]}:{match[2] or 9092}" for match in matches if match and int(match[2] or 0) < 2**16
    ]
    if len(addresses) < len(matches):
        # The value is left out, because it may hold a password.
        raise UserError("setting kafka: give brokers as HOST:PORT, with commas between them")
    return addresses


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    """It always checks the broker's certificate and name. Naming any certificate turns TLS on."""
    if not (settings.kafka_tls or settings.kafka_ca_file or settings.kafka_cert_file):
        return None
    reading = settings.kafka_ca_file
    try:
        context = ssl.create_default_context(cafile=reading)
        if reading := settings.kafka_cert_file:
            context.load_cert_chain(reading)
    except OSError as error:
        raise UserError(f"cannot use {reading} as a PEM file for Kafka: {error.strerror}") from None
    return context


def login(settings: Settings) -> tuple[str, str] | None:
    if not (settings.kafka_user or settings.kafka_password):
        return None
    if not (settings.kafka_user and settings.kafka_password):
        raise UserError("set both SIDESTREAM_KAFKA_USER and SIDESTREAM_KAFKA_PASSWORD, or neither")
    return settings.kafka_user, settings.kafka_password.get_secret_value()


def client_options(settings: Settings) -> dict[str, Any]:
    """The options that every kafka-python client takes."""
    context, user = tls_context(settings), login(settings)
    options: dict[str, Any] = {
        "bootstrap_servers": brokers(settings),
        "client_id": "sidestream",
        "security_protocol": "SASL_" * bool(user) + ("SSL" if context else "PLAINTEXT"),
        "ssl_context": context,
        "bootstrap_timeout_ms": CONNECT_TIMEOUT_S * 1000,
        "request_timeout_ms": CONNECT_TIMEOUT_S * 1000,
        "reconnect_backoff_max_ms": 2000,
    }
    if user:
        options |= {
            "sasl_mechanism": settings.kafka_sasl,
            "sasl_plain_username": user[0],
            "sasl_plain_password": user[1],
        }
    return options


@contextmanager
def plain_errors(settings: Settings) -> Iterator[None]:
    """Raise UserError for what a person must mend, and Unavailable for any other error of Kafka's."""
    causes = _Causes(logging.WARNING)
    logging.getLogger("kafka").addHandler(causes)
    try:
        yield
    except errors.KafkaError as error:
        cause = causes.latest if causes.latest and isinstance(error, errors.KafkaTimeoutError) else error
        where = f"Kafka at {settings.kafka}"
        if "CERTIFICATE_VERIFY_FAILED" in str(cause):
            raise UserError(f"the certificate of {where} is not trusted; check kafka_ca_file") from None
        if isinstance(cause, _REFUSALS):
            remedy = "check kafka_user, kafka_password, that user's rights and the broker's limits"
            raise UserError(f"{where} refused with {type(cause).__name__}; {remedy}") from None
        # Over TLS the client can miss the refusal of a password, and see only a broker that hangs up.
        hint = "; check kafka_tls, kafka_user and kafka_password" * ("bootstrap" in str(error))
        raise Unavailable(f"cannot use {where}: {type(cause).__name__}{hint}") from None
    finally:
        logging.getLogger("kafka").removeHandler(causes)


class _Admin(KafkaAdminClient):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        try:
            super().__init__(**options)
        except errors.KafkaError:
            # Otherwise each attempt in a long outage would leave a thread behind.
            self._closed = False
            self.close()
            raise


@contextmanager
def admin_client(settings: Settings) -> Iterator[Any]:
    """A connected KafkaAdminClient. Raises Unavailable or UserError, and so do the calls in the block."""
    options = client_options(settings)
    _knock(options["bootstrap_servers"])
    with plain_errors(settings), _Admin(**options) as admin:
        yield admin


def _knock(addresses: list[str]) -> None:
    """Fail at once if nothing listens, where the client would keep trying until its timeout."""
    for address in addresses:
        host, _, port = address.rpartition(":")
        try:
            socket.create_connection((host.strip("[]"), int(port)), CONNECT_TIMEOUT_S).close()
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
        else:
            return
    raise Unavailable(f"cannot reach Kafka at {','.join(addresses)}: {cause}")
