from django.urls import path

from playhead_server.redaction import views

urlpatterns = [
    path("projects/<uuid:project_id>/redaction", views.RulesView.as_view()),
    path("projects/<uuid:project_id>/redaction/preview", views.PreviewView.as_view()),
]
