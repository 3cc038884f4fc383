from django.urls import path

from playhead_server.explain import views

urlpatterns = [
    path("projects/<uuid:project_id>/explain", views.ExplainView.as_view()),
    path("projects/<uuid:project_id>/costliest", views.CostliestView.as_view()),
    path("conversations/<uuid:conversation_id>/events/<str:event_id>/peers", views.PeersView.as_view()),
]
