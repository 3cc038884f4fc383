import re

from django.conf import settings
from rest_framework.request import Request

_HOST = re.compile(r"(?:[\w.-]{1,253}|\[[0-9a-fA-F:]{2,39}\])(?::\d{1,5})?", re.ASCII)


def origin_of(request: Request) -> str:
    host = request.headers.get("Host", "")
    return f"{request.scheme}://{host}" if _HOST.fullmatch(host) else "http://127.0.0.1:4318"


def link_to(request: Request, path: str) -> str:
    """For someone else to open."""
    return f"{settings.PUBLIC_URL or origin_of(request)}{path}"
