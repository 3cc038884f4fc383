from django.urls import path

from playhead_server.lifecycle.selective import views

urlpatterns = [
    path("projects/<uuid:project_id>/recording", views.RecordingView.as_view()),
    path("projects/<uuid:project_id>/recording/preview", views.RecordingPreviewView.as_view()),
]
