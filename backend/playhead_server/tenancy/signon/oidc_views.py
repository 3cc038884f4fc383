"""Both end at /login, where the web app returns to the page that it remembers. No request can name a destination."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_GET

from playhead_server.tenancy.signon.admission import admit
from playhead_server.tenancy.signon.logins import begin_session, record_failure
from playhead_server.tenancy.signon.options import Oidc
from playhead_server.tenancy.signon.refusals import Refused
from playhead_server.tenancy.signon.throttles import TooManyAttempts, count_attempt


@require_GET
def begin(request: HttpRequest) -> HttpResponse:
    # Only an install with a provider pays for loading allauth's client.
    from playhead_server.tenancy.signon import provider

    try:
        return HttpResponseRedirect(provider.begin(request, _oidc(request)))
    except Refused as refusal:
        return _turn_away(request, refusal)


@require_GET
def finish(request: HttpRequest) -> HttpResponse:
    from playhead_server.tenancy.signon import provider

    try:
        oidc = _oidc(request)
        begin_session(request, admit(request, provider.finish(request, oidc), oidc), "oidc")
    except Refused as refusal:
        return _turn_away(request, refusal)
    return HttpResponseRedirect("/login")


def _oidc(request: HttpRequest) -> Oidc:
    if settings.OIDC is None:
        raise Refused("off")
    try:
        count_attempt(request, "oidc")
    except TooManyAttempts:
        raise Refused("busy") from None
    return settings.OIDC


def _turn_away(request: HttpRequest, refusal: Refused) -> HttpResponse:
    record_failure(request, refusal.user, "oidc", refusal.reason)
    return HttpResponseRedirect(f"/login?sso={refusal.reason}")
