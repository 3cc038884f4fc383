from django.urls import path

from playhead_server.lifecycle.tiering import views

urlpatterns = [path("projects/<uuid:project_id>/storage", views.StorageView.as_view())]
