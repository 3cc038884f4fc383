"""The operator's settings, read and checked. Reading them changes nothing on disk."""

import logging
import os
import re
from dataclasses import dataclass, field
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ

from playhead_server.config.logs import LogOptions
from playhead_server.config.password_files import with_password
from playhead_server.config.root_keys import RootKeys, choose_root_keys
from playhead_server.db import presence
from playhead_server.gateway.upstreams import Upstream, parse_upstreams
from playhead_server.outbound.addresses import Network, parse_networks
from playhead_server.storage.objects.keys import Bucket
from playhead_server.tenancy.signon.options import Oidc, is_private_channel, parse_group_roles


class SetupError(Exception):
    """Something that the operator must mend. The message says what, and how."""


@dataclass(frozen=True)
class Email:
    sender: str
    connection: dict[str, Any] = field(repr=False)
    """Arguments for Django's SMTP backend."""


@dataclass(frozen=True)
class TlsFiles:
    chain: Path
    key: Path


@dataclass(frozen=True)
class Environment:
    data_dir: Path
    database: dict[str, Any]
    redis_url: str | None
    cold_store: Bucket | Path | None
    root_keys: RootKeys | None
    public_url: str | None
    tls: TlsFiles | None
    trusted_proxy_count: int
    seal_after_seconds: int
    max_backlog_bytes: int
    gateway_upstreams: dict[str, Upstream]
    gateway_max_calls: int
    gateway_timeout_seconds: int
    outbound_allowed_networks: tuple[Network, ...]
    email: Email | None
    oidc: Oidc | None
    password_login: bool
    log_options: LogOptions
    metrics_address: tuple[str, int] | None
    drain_seconds: int

    @property
    def is_embedded(self) -> bool:
        return "sqlite" in self.database["ENGINE"]

    @property
    def lacks_embedded_database(self) -> bool:
        return self.is_embedded and not Path(self.database["NAME"]).exists()

    @property
    def root_key_file(self) -> Path:
        return self.data_dir / _ROOT_KEY_FILE


_ROOT_KEY_FILE = "root.key"
_ENDPOINT = re.compile(r"https?://([a-zA-Z0-9.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/\S*)?")
_ORIGIN = re.compile(r"https?://([\w.-]{1,253}|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/|$)")
_SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def read_environment() -> Environment:
    data_dir = Path(_text("DATA_DIR") or "~/.playhead").expanduser().absolute()
    database = _database(data_dir)
    is_embedded = "sqlite" in database["ENGINE"]
    root_keys = _root_keys(data_dir / _ROOT_KEY_FILE if is_embedded else None)
    if root_keys and not is_embedded:
        database["OPTIONS"].setdefault("application_name", presence.PREFIX + root_keys.label)
    return Environment(
        data_dir=data_dir,
        database=database,
        redis_url=_url_with_password("REDIS", ("redis", "rediss")),
        cold_store=_bucket() or (data_dir / "cold" if is_embedded or _text("DATA_DIR") else None),
        root_keys=root_keys,
        public_url=_public_url(),
        tls=_tls(),
        trusted_proxy_count=_count("TRUSTED_PROXY_COUNT", default=0, most=10),
        seal_after_seconds=_count("SEAL_AFTER_SECONDS", default=300, most=10**9),
        max_backlog_bytes=_count("MAX_BACKLOG_BYTES", default=2**31, most=2**50),
        gateway_upstreams=_upstreams(),
        gateway_max_calls=_count("GATEWAY_MAX_CALLS", default=32, least=1, most=512),
        gateway_timeout_seconds=_count("GATEWAY_TIMEOUT_SECONDS", default=600, least=1, most=3600),
        outbound_allowed_networks=_allowed_networks(),
        email=_email(),
        oidc=_oidc(),
        password_login=_password_login(),
        log_options=read_log_options(),
        metrics_address=read_metrics_address(),
        drain_seconds=_count("DRAIN_SECONDS", default=0, most=3600),
    )


def read_log_options() -> LogOptions:
    if (form := (_text("LOG_FORMAT") or "text").lower()) not in ("text", "json"):
        raise SetupError(f"PLAYHEAD_LOG_FORMAT must be text or json, not {form[:40]!r}.")
    if (level := (_text("LOG_LEVEL") or "info").lower()) not in ("debug", "info", "warning", "error"):
        raise SetupError(f"PLAYHEAD_LOG_LEVEL must be debug, info, warning or error, not {level[:40]!r}.")
    return LogOptions(form == "json", logging.getLevelNamesMapping()[level.upper()])


def read_metrics_address() -> tuple[str, int] | None:
    if (text := _text("METRICS_ADDRESS")) is None:
        return None
    match = re.fullmatch(r"([\w.-]{1,253}|\[[0-9a-fA-F:]+\]):(\d{1,5})", text, re.ASCII)
    if not (match and 1 <= int(match[2]) <= 65535):
        raise SetupError(f"PLAYHEAD_METRICS_ADDRESS must look like 127.0.0.1:9464 or [::]:9464, not {text[:40]!r}.")
    return match[1].strip("[]"), int(match[2])


def _text(name: str) -> str | None:
    return os.environ.get(f"PLAYHEAD_{name}", "").strip() or None


def _count(name: str, *, default: int, least: int = 0, most: int) -> int:
    text = _text(name) or str(default)
    if not (text.isascii() and text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        raise SetupError(f"PLAYHEAD_{name} must be a whole number from {least} to {most}, not {text[:40]!r}.")
    return int(text)


def _url(name: str, schemes: tuple[str, ...]) -> str | None:
    url = _text(name)
    if url is not None and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise SetupError(f"PLAYHEAD_{name} must start with {' or '.join(f'{scheme}://' for scheme in schemes)}")
    return url


def _url_with_password(service: str, schemes: tuple[str, ...]) -> str | None:
    url, setting = _url(f"{service}_URL", schemes), f"{service}_PASSWORD_FILE"
    if (path := _text(setting)) is None:
        return url
    if url is None:
        raise SetupError(f"With PLAYHEAD_{setting}, set PLAYHEAD_{service}_URL too.")
    try:
        return with_password(url, Path(path).expanduser())
    except ValueError as error:
        raise SetupError(f"PLAYHEAD_{setting} {error}.") from None


def _public_url() -> str | None:
    url = _url("PUBLIC_URL", ("https", "http"))
    if url is not None and (not _ORIGIN.match(url) or "?" in url or "#" in url):
        raise SetupError("PLAYHEAD_PUBLIC_URL must look like https://playhead.example.com, with a port if need be.")
    if url is not None and urlsplit(url).path.strip("/"):
        raise SetupError("PLAYHEAD_PUBLIC_URL must have no path: Playhead needs a host name or a port of its own.")
    return url and url.rstrip("/")


def _tls() -> TlsFiles | None:
    chain, key = _text("TLS_CERT_FILE"), _text("TLS_KEY_FILE")
    if not (chain or key):
        return None
    if not (chain and key):
        raise SetupError("Set both PLAYHEAD_TLS_CERT_FILE and PLAYHEAD_TLS_KEY_FILE, or neither.")
    if not (_public_url() or "").startswith("https:"):
        raise SetupError("With PLAYHEAD_TLS_CERT_FILE, set PLAYHEAD_PUBLIC_URL to the https:// address that it is for.")
    return TlsFiles(Path(chain).expanduser(), Path(key).expanduser())


def _bucket() -> Bucket | None:
    name, endpoint_url = _text("S3_BUCKET"), _url("S3_ENDPOINT_URL", ("https", "http"))
    prefix = (_text("S3_PREFIX") or "").strip("/")
    if name is None:
        if endpoint_url or prefix:
            raise SetupError("With PLAYHEAD_S3_ENDPOINT_URL or PLAYHEAD_S3_PREFIX, set PLAYHEAD_S3_BUCKET too.")
        return None
    if not re.fullmatch(r"[\w.-]{1,255}", name, re.ASCII):
        raise SetupError("PLAYHEAD_S3_BUCKET must be a bare name. A path within the bucket goes in PLAYHEAD_S3_PREFIX.")
    if not re.fullmatch(r"[\w./-]{0,200}", prefix, re.ASCII):
        raise SetupError("PLAYHEAD_S3_PREFIX must be at most 200 letters, digits, dots, dashes and slashes.")
    if endpoint_url and not _ENDPOINT.fullmatch(endpoint_url):
        raise SetupError("PLAYHEAD_S3_ENDPOINT_URL must look like http://host:8333, with no underscore in the host.")
    return Bucket(name, endpoint_url, prefix and f"{prefix}/")


def _upstreams() -> dict[str, Upstream]:
    try:
        return parse_upstreams(_text("GATEWAY_UPSTREAMS") or "")
    except ValueError as error:
        raise SetupError(f"PLAYHEAD_GATEWAY_UPSTREAMS {error}.") from None


def _allowed_networks() -> tuple[Network, ...]:
    try:
        return parse_networks(_text("OUTBOUND_ALLOWED_NETWORKS") or "")
    except ValueError as error:
        raise SetupError(f"PLAYHEAD_OUTBOUND_ALLOWED_NETWORKS {error}.") from None


def _email() -> Email | None:
    if (url := _url("EMAIL_URL", tuple(_SMTP_PORTS))) is None:
        return None
    try:
        parts = urlsplit(url)
        port = parts.port or _SMTP_PORTS[parts.scheme]
        if not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
            raise ValueError
    except ValueError:
        raise SetupError(
            "PLAYHEAD_EMAIL_URL must look like smtp+tls://user:password@host:587, with the login percent-encoded."
        ) from None
    sender = _text("EMAIL_FROM") or ""
    if "@" not in parseaddr(sender)[1] or not sender.isprintable():
        raise SetupError("With PLAYHEAD_EMAIL_URL, set PLAYHEAD_EMAIL_FROM to an address such as alerts@example.com.")
    login = {"username": unquote(parts.username or ""), "password": unquote(parts.password or "")}
    security = {"use_tls": parts.scheme == "smtp+tls", "use_ssl": parts.scheme == "smtp+ssl"}
    return Email(sender, {"host": parts.hostname, "port": port, **login, **security})


def _oidc() -> Oidc | None:
    if (issuer := _text("OIDC_ISSUER")) is None:
        if stray := [name for name in os.environ if name.startswith("PLAYHEAD_OIDC_") and os.environ[name].strip()]:
            raise SetupError(f"With {min(stray)}, set PLAYHEAD_OIDC_ISSUER too.")
        return None
    if not is_private_channel(issuer) or len(issuer) > 200 or re.search(r"[?#\s]|/\.well-known/", issuer):
        raise SetupError(
            "PLAYHEAD_OIDC_ISSUER must be an https:// address of at most 200 characters, without /.well-known/..."
        )
    for name in ("OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET", "PUBLIC_URL"):
        if _text(name) is None:
            raise SetupError(f"With PLAYHEAD_OIDC_ISSUER, set PLAYHEAD_{name} too.")
    if len(name := _text("OIDC_NAME") or "single sign-on") > 30:
        raise SetupError("PLAYHEAD_OIDC_NAME goes on a button, and has at most 30 characters.")
    try:
        group_roles = parse_group_roles(_text("OIDC_GROUP_ROLES") or "{}")
    except ValueError as error:
        raise SetupError(f"PLAYHEAD_OIDC_GROUP_ROLES {error}.") from None
    return Oidc(
        issuer=issuer.rstrip("/"),
        client_id=_text("OIDC_CLIENT_ID") or "",
        client_secret=_text("OIDC_CLIENT_SECRET") or "",
        name=name,
        scopes=("openid", *(_text("OIDC_SCOPES") or "email profile").replace(",", " ").split()),
        groups_claim=_text("OIDC_GROUPS_CLAIM") or "groups",
        group_roles=group_roles,
    )


def _password_login() -> bool:
    if (text := _text("PASSWORD_LOGIN") or "on") not in ("on", "off"):
        raise SetupError(f"PLAYHEAD_PASSWORD_LOGIN must be on or off, not {text[:40]!r}.")
    if text == "off" and _text("OIDC_ISSUER") is None:
        raise SetupError("With PLAYHEAD_PASSWORD_LOGIN=off, set PLAYHEAD_OIDC_ISSUER too, or nobody could log in.")
    return text == "on"


def _database(data_dir: Path) -> dict[str, Any]:
    lasting = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    url = _url_with_password("DATABASE", ("postgresql", "postgres"))
    if url is None:
        return {"ENGINE": "playhead_server.db.sqlite", "NAME": str(data_dir / "playhead.sqlite3"), **lasting}
    try:
        database = environ.Env.db_url_config(url)
    except ValueError:
        raise SetupError("PLAYHEAD_DATABASE_URL must look like postgresql://user:password@host:5432/name") from None
    options = {
        # Sends blobs as they are rather than as hex, and keeps values out of the server's log of statements.
        "server_side_binding": True,
        # An exporter waits ten seconds in all. It should hear "try again" well before that.
        "connect_timeout": 3,
        "tcp_user_timeout": 10_000,
        "keepalives_idle": 10,
    }
    return {**database, **lasting, "OPTIONS": options | database.get("OPTIONS", {})}


def _root_keys(own_file: Path | None) -> RootKeys | None:
    try:
        return choose_root_keys(_text("ROOT_KEY"), _text("ROOT_KEY_FILE"), own_file)
    except ValueError as error:
        raise SetupError(str(error)) from None
