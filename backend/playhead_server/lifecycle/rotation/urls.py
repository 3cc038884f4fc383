from django.urls import path

from playhead_server.lifecycle.rotation import views

urlpatterns = [path("tenants/<uuid:tenant_id>/key-rotation", views.KeyRotationView.as_view())]
