"""What the provider says about someone, and how much of it to believe."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from playhead_server.tenancy.accounts import clean_email
from playhead_server.tenancy.signon.identities import Identity


class Untrustworthy(Exception):
    """The provider's answer cannot be used. The message is for the operator's log, and names nobody."""


def read_identity(
    id_token: Mapping[str, Any], userinfo: Mapping[str, Any] | None, *, nonce: str, groups_claim: str
) -> Identity:
    if id_token.get("nonce") != nonce:
        raise Untrustworthy("Its ID token belongs to another sign-on.")
    if not isinstance(subject := id_token.get("sub"), str) or not subject:
        raise Untrustworthy("Its ID token has no subject.")
    if userinfo is not None and userinfo.get("sub") != subject:
        raise Untrustworthy("Its ID token and its userinfo are about different people.")
    # Providers differ in which of the two they put a claim in.
    sources = id_token, userinfo or {}
    email = next(filter(None, map(_verified_email, sources)), None)
    return Identity(subject, email, frozenset(name for one in sources for name in _names(one.get(groups_claim))))


def _verified_email(claims: Mapping[str, Any]) -> str | None:
    email = claims.get("email")
    # Outside ASCII, lower-casing can turn one address into another: the Kelvin sign becomes a k.
    if claims.get("email_verified") is not True or not isinstance(email, str) or not email.isascii():
        return None
    try:
        return clean_email(email)
    except ValidationError:
        return None


def _names(claim: object) -> list[str]:
    return [name for name in (claim if isinstance(claim, list) else [claim]) if isinstance(name, str)]
