"""Say in the API's schema whom each route is for, and so whether it must last."""

from typing import Any

AUDIENCE = "x-audience"
PUBLIC, SDK, WEB_APP = "public", "sdk", "web-app"

# The web app ships with the service, so these may change with it.
_WEB_APP_ROUTES = (
    "/account",
    "/invitations/accept",
    "/invitations/preview",
    "/password-reset",
    "/session",
    "/conversations/{conversation_id}/chat",
    "/conversations/{conversation_id}/events/{event_id}/peers",
    "/projects/{project_id}/quota-warnings",
    "/projects/{project_id}/recording/preview",
    "/projects/{project_id}/views",
    "/tenants/{tenant_id}/id-lists",
    "/tenants/{tenant_id}/membership",
    "/views",
)
# Not for other programs, but they must last all the same: an SDK that is installed may be years older than the service.
_SDK_ROUTES = (
    "/imports/annotations",
    "/run",
    "/runners/{runner_id}/poll",
    "/conversations/{conversation_id}/events/{event_id}/editable",
    "/projects/{project_id}/dashboard",
)


def mark_audiences(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """A post-processing hook of drf-spectacular."""
    for path, operations in result["paths"].items():
        route = path.removeprefix("/api/v1")
        audience = WEB_APP if _is_under(route, _WEB_APP_ROUTES) else SDK if _is_under(route, _SDK_ROUTES) else PUBLIC
        for operation in operations.values():
            operation[AUDIENCE] = audience
    return result


def _is_under(route: str, tops: tuple[str, ...]) -> bool:
    return any(route == top or route.startswith(f"{top}/") for top in tops)
