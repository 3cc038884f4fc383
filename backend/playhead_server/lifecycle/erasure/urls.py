from django.urls import path

from playhead_server.lifecycle.erasure import views

urlpatterns = [
    path("projects/<uuid:project_id>", views.DeletableProjectView.as_view()),
    path("tenants/<uuid:tenant_id>", views.DeletableTenantView.as_view()),
    path("tenants/<uuid:tenant_id>/erasures", views.ErasureListView.as_view()),
    path("tenants/<uuid:tenant_id>/erasures/preview", views.ErasurePreviewView.as_view()),
    path("erasures/<uuid:erasure_id>", views.ErasureView.as_view()),
    path("erasures/<uuid:erasure_id>/receipt", views.ReceiptView.as_view()),
]
