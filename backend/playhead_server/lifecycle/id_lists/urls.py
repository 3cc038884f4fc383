from django.urls import path

from playhead_server.lifecycle.id_lists.views import IdListView

urlpatterns = [path("tenants/<uuid:tenant_id>/id-lists", IdListView.as_view())]
