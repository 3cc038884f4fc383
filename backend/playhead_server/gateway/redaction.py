"""Keep a request's credentials out of its recording. Headers are never recorded, but an error may quote them."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, quote

_REDACTED = "[redacted]"
_CREDENTIAL_NAME = re.compile(
    r"^(?!.*(idempotency|routing|partition|cache)).*(key|token|secret|auth|password|credential|sig)", re.IGNORECASE
)
# Anything shorter is a placeholder such as "none", and removing that from prompts would spoil them.
_SHORTEST = 8
# How providers quote a key that they refuse: its two ends, around asterisks.
_HALF_HIDDEN = re.compile(r"(?<![\w\\/+=-])[\w\\/+=-]{1,64}\*{3,}(?:[\w/+=-]|\\/){0,16}")


def credentials_in(headers: Mapping[str, str], query: str) -> list[str]:
    """Each in the spellings that an echo may use, the longest first."""
    sent = [value for name, value in [*headers.items(), *parse_qsl(query)] if _CREDENTIAL_NAME.match(name)]
    # What is secret in "Bearer ..." is its last word.
    secrets = {word for value in sent for word in (value, value.rpartition(" ")[2]) if len(word) >= _SHORTEST}
    spellings = {form for secret in secrets for form in (secret, quote(secret, safe=""), secret.replace("/", r"\/"))}
    return sorted(spellings, key=len, reverse=True)


def redact(text: str, credentials: list[str]) -> str:
    for credential in credentials:
        text = text.replace(credential, _REDACTED)
    return text


def redact_half_hidden(text: str) -> str:
    return _HALF_HIDDEN.sub(_REDACTED, text)
