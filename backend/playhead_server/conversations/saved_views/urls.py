from django.urls import path

from playhead_server.conversations.saved_views import views

urlpatterns = [
    path("projects/<uuid:project_id>/views", views.SavedViewListView.as_view()),
    path("views/<uuid:view_id>", views.SavedViewView.as_view()),
]
