from django.urls import path

from playhead_server.gateway.views import gateway

urlpatterns = [path("<path:address>", gateway)]
