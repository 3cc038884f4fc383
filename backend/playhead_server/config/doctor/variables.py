"""The operator's settings."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches

from cryptography import x509

from playhead_server.config.doctor.findings import Finding, fault, ok, warning
from playhead_server.config.environment import Environment, SetupError, read_environment
from playhead_server.config.root_keys import new_entry
from playhead_server.config.tls import load_certificate

_PREFIX = "PLAYHEAD_"
# fmt: off
KNOWN = frozenset({
    "DATA_DIR", "DATABASE_URL", "DATABASE_PASSWORD_FILE", "REDIS_URL", "REDIS_PASSWORD_FILE",
    "S3_BUCKET", "S3_ENDPOINT_URL", "S3_PREFIX", "ROOT_KEY", "ROOT_KEY_FILE", "TLS_CERT_FILE", "TLS_KEY_FILE",
    "PUBLIC_URL", "TRUSTED_PROXY_COUNT", "SEAL_AFTER_SECONDS", "MAX_BACKLOG_BYTES", "OUTBOUND_ALLOWED_NETWORKS",
    "GATEWAY_UPSTREAMS", "GATEWAY_MAX_CALLS", "GATEWAY_TIMEOUT_SECONDS", "EMAIL_URL", "EMAIL_FROM",
    "OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET", "OIDC_NAME", "OIDC_SCOPES", "OIDC_GROUPS_CLAIM",
    "OIDC_GROUP_ROLES", "PASSWORD_LOGIN", "LOG_FORMAT", "LOG_LEVEL", "METRICS_ADDRESS", "DRAIN_SECONDS",
    # The SDK's and the command line's.
    "URL", "API_KEY", "API_TOKEN", "JUDGE_API_KEY", "CONVERSATION", "RECORDING", "RERUN", "VERIFYING",
})
# fmt: on
# Kubernetes sets these for each Service whose name starts with "playhead".
_SERVICE_LINK = re.compile(r"(\w+_)?(SERVICE_HOST|SERVICE_PORT\w*|PORT_\d+_(TCP|UDP)\w*)")
# Settings that make sense only together.
_GROUPS = ("DATABASE_", "REDIS_", "S3_", "ROOT_KEY", "TLS_", "EMAIL_", "OIDC_")
_RENEW_WITHIN = timedelta(days=14)


@dataclass
class Variables:
    environment: Environment | None = None
    set_aside: set[str] = field(default_factory=set)
    """The settings, or groups of them, that were wrong. They are gone from this process's environment."""

    def check(self) -> Iterator[Finding]:
        yield from _unknown_names()
        yield from self._read()
        if self.environment is None:
            return
        if not self.set_aside:
            yield ok(
                f"They are valid, for {'an embedded' if self.environment.is_embedded else 'a production'} install."
            )
            yield from _advice(self.environment)
        yield from _certificate(self.environment)

    def _read(self) -> Iterator[Finding]:
        """Reading stops at the first wrong setting, so each is set aside in turn."""
        while True:
            try:
                self.environment = read_environment()
                return
            except SetupError as error:
                named = re.search(rf"{_PREFIX}(\w+)", str(error))
                name = named[1] if named else "ROOT_KEY"  # the data folder's own key is named by its path
                group = next((group for group in _GROUPS if name.startswith(group)), name)
                if group in self.set_aside:
                    return
                yield fault(str(error), "Correct it for every process. None starts until then.")
            self.set_aside.add(group)
            for variable in [variable for variable in os.environ if variable.startswith(_PREFIX + group)]:
                del os.environ[variable]
            if group == "ROOT_KEY":
                os.environ[_PREFIX + group] = new_entry()  # so that the data folder's is not read either


def _unknown_names() -> Iterator[Finding]:
    for variable, value in sorted(os.environ.items()):
        name = variable.removeprefix(_PREFIX)
        is_link = _SERVICE_LINK.fullmatch(name) or (name.endswith("PORT") and value.startswith("tcp://"))
        if not variable.upper().startswith(_PREFIX) or name in KNOWN or is_link:
            continue
        if meant := get_close_matches(variable.upper().removeprefix(_PREFIX), KNOWN, 1, 0.8):
            yield fault(f"{variable} is no setting, and is ignored.", f"Rename it, if you meant {_PREFIX}{meant[0]}.")
        else:
            yield warning(f"{variable} is no setting, and is ignored.", "Remove it. docs/settings.md lists them all.")


def _advice(environment: Environment) -> Iterator[Finding]:
    is_https = (environment.public_url or "").startswith("https:")
    if not environment.is_embedded and not is_https:
        yield warning(
            "There is no https public URL, so cookies are not marked secure.",
            "Set up TLS, and set PLAYHEAD_PUBLIC_URL to the https:// address.",
        )
    if is_https and not environment.tls and not environment.trusted_proxy_count:
        yield warning(
            "A proxy ends TLS but is not trusted, so everyone shares one login throttle.",
            "Set PLAYHEAD_TRUSTED_PROXY_COUNT to the number of proxies.",
        )


def _certificate(environment: Environment) -> Iterator[Finding]:
    if environment.tls is None:
        return
    try:
        expiry = x509.load_pem_x509_certificates(load_certificate(environment.tls).chain)[0].not_valid_after_utc
    except SetupError as error:
        yield fault(str(error), "Replace the files. `serve` does not start until then.")
        return
    left, mend = expiry - datetime.now(UTC), "Renew it, and restart `serve`."
    if left < timedelta():
        yield fault(f"The TLS certificate expired on {expiry.date()}.", mend)
    elif left < _RENEW_WITHIN:
        yield warning(f"The TLS certificate expires on {expiry.date()}.", mend)
    else:
        yield ok(f"The TLS certificate is good until {expiry.date()}.")
