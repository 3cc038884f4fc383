"""The authorization code flow. allauth speaks the protocol; its own pages, sign-up and linking are not used."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from allauth.socialaccount.internal import statekit
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.utils import generate_code_challenge
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest

from playhead_server.tenancy.signon.claims import Untrustworthy, read_identity
from playhead_server.tenancy.signon.identities import Identity
from playhead_server.tenancy.signon.options import Oidc, is_private_channel
from playhead_server.tenancy.signon.refusals import Refused

logger = logging.getLogger(__name__)
_ID = "oidc"
# A provider that hangs must not hold all the threads that also take spans in.
_calls = threading.BoundedSemaphore(6)


class _Adapter(OpenIDConnectOAuth2Adapter):
    def __init__(self, request: HttpRequest, oidc: Oidc) -> None:
        super().__init__(request, _ID)
        self.oidc = oidc
        self.app = SocialApp(client_id=oidc.client_id, secret=oidc.client_secret, settings={"server_url": oidc.issuer})

    def get_provider(self) -> OpenIDConnectProvider:
        return OpenIDConnectProvider(self.request, app=self.app)

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return f"{settings.PUBLIC_URL}/login/oidc/callback"

    def client(self) -> Any:
        found = self.openid_config
        if found["issuer"].rstrip("/") != self.oidc.issuer:
            raise Untrustworthy(f"It calls itself {found['issuer'][:200]!r}, which is not PLAYHEAD_OIDC_ISSUER.")
        endpoints = self.authorize_url, self.access_token_url, found.get("userinfo_endpoint", self.oidc.issuer)
        if not all(map(is_private_channel, endpoints)):
            raise Untrustworthy("One of its endpoints is not https.")
        return self.get_client(self.request, self.app)

    def claims(self, verifier: str) -> tuple[dict[str, Any], dict[str, Any] | None]:
        """The ID token's, whose issuer, audience and expiry are checked, and those of the userinfo endpoint."""
        try:
            tokens = self.get_access_token_data(self.request, self.app, self.client(), verifier)
        except OAuth2Error:
            raise Untrustworthy("It gave no token for its code. Check the client's id and secret.") from None
        try:
            id_token = self._decode_id_token(self.app, tokens.get("id_token", ""))
        except OAuth2Error as error:
            raise Untrustworthy(f"Its ID token was refused: {type(error.__cause__ or error).__name__}.") from None
        has_more = "userinfo_endpoint" in self.openid_config
        return id_token, self._fetch_user_info(tokens["access_token"]) if has_more else None


def begin(request: HttpRequest, oidc: Oidc) -> str:
    """The address at the provider to send the browser to."""
    adapter, challenge, nonce = _Adapter(request, oidc), generate_code_challenge(), secrets.token_urlsafe(32)
    with _talking():
        client = adapter.client()
    state = {"verifier": challenge.pop("code_verifier"), "nonce": nonce}
    client.state = statekit.stash_state(request, provider_id=_ID, state=state, state_id=secrets.token_urlsafe(32))
    return str(client.get_redirect_url(adapter.authorize_url, oidc.scopes, {**challenge, "nonce": nonce}))


def finish(request: HttpRequest, oidc: Oidc) -> Identity:
    """Only the browser that began a sign-on can finish it, once, within ten minutes."""
    error = request.GET.get("error")
    # Some providers leave the state out of a refusal.
    if error == "access_denied":
        raise Refused("denied")
    if (state := statekit.unstash_state(request, provider_id=_ID, state_id=request.GET.get("state", ""))) is None:
        raise Refused("expired")
    with _talking():
        if error or not request.GET.get("code"):
            raise Untrustworthy(f"It sent no code, and the error {(error or '')[:50]!r}.")
        id_token, userinfo = _Adapter(request, oidc).claims(state["verifier"])
        return read_identity(id_token, userinfo, nonce=state["nonce"], groups_claim=oidc.groups_claim)


@contextmanager
def _talking() -> Iterator[None]:
    """The log tells the operator what went wrong, without the provider's own words, which may hold a token."""
    if not _calls.acquire(blocking=False):
        raise Refused("busy")
    try:
        yield
    except Untrustworthy as error:
        trouble = str(error)
    except requests.HTTPError as error:
        trouble = f"It answered with status {getattr(error.response, 'status_code', None)}."
    # allauth takes the shape of the provider's JSON on trust.
    except (ValueError, LookupError, TypeError, AttributeError):
        trouble = "Its answer is not OpenID Connect. Check PLAYHEAD_OIDC_ISSUER."
    except requests.RequestException as error:
        trouble = f"It could not be reached: {type(error).__name__}."
    else:
        return
    finally:
        _calls.release()
    logger.warning("Signing on through the provider failed. %s", trouble)
    raise Refused("provider")
