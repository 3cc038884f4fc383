from django.urls import path

from playhead_server.conversations.keeps import views

urlpatterns = [
    path("conversations/<uuid:conversation_id>/pin", views.PinView.as_view()),
    path("conversations/<uuid:conversation_id>/holds", views.NewHoldView.as_view()),
    path("projects/<uuid:project_id>/holds", views.HoldListView.as_view()),
    path("holds/<uuid:hold_id>", views.HoldView.as_view()),
]
