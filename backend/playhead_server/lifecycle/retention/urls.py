from django.urls import path

from playhead_server.lifecycle.retention import views

urlpatterns = [
    path("projects/<uuid:project_id>/retention/preview", views.ProjectPreviewView.as_view()),
    path("tenants/<uuid:tenant_id>/retention/preview", views.TenantPreviewView.as_view()),
]
