from django.urls import path

from playhead_server.operators import views

urlpatterns = [
    path("operator/tenants", views.HostedTenantListView.as_view()),
    path("operator/tenants/<uuid:tenant_id>/invitation", views.FirstOwnerView.as_view()),
    path("operator/tenants/<uuid:tenant_id>/quotas", views.HostedQuotasView.as_view()),
]
