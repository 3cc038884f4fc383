from django.urls import path

from playhead_server.alerts import views

urlpatterns = [
    path("projects/<uuid:project_id>/alert-rules", views.RuleListView.as_view()),
    path("projects/<uuid:project_id>/alert-destinations", views.DestinationListView.as_view()),
    path("projects/<uuid:project_id>/alert-history", views.HistoryView.as_view()),
    path("alert-rules/<uuid:rule_id>", views.RuleView.as_view()),
    path("alert-destinations/<uuid:destination_id>", views.DestinationView.as_view()),
    path("alert-destinations/<uuid:destination_id>/test", views.DestinationTestView.as_view()),
]
