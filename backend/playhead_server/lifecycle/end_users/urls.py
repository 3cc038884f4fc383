from django.urls import path

from playhead_server.lifecycle.end_users.views import EndUserExportView

urlpatterns = [path("tenants/<uuid:tenant_id>/end-users/export", EndUserExportView.as_view())]
