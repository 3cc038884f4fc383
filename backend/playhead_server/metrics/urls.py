from django.urls import path

from playhead_server.metrics import views

urlpatterns = [
    path("projects/<uuid:project_id>/metrics", views.MetricsView.as_view()),
    path("projects/<uuid:project_id>/dashboard", views.DashboardView.as_view()),
]
