from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from playhead_server.gateway.errors import Refusal
from playhead_server.gateway.proxy import forward


@csrf_exempt
def gateway(request: HttpRequest, address: str) -> HttpResponseBase:
    name, _, path = address.partition("/")
    try:
        return forward(request, name, path)
    except Refusal as refusal:
        return refusal.response()
