from django.urls import path

from playhead_server.conversations.inspection import views

urlpatterns = [
    path("conversations/<uuid:conversation_id>/events/<str:event_id>/context", views.ContextView.as_view()),
    path("conversations/<uuid:conversation_id>/events/<str:event_id>/links", views.LinksView.as_view()),
    path("conversations/<uuid:conversation_id>/findings", views.FindingsView.as_view()),
    path("conversations/<uuid:conversation_id>/chat", views.ChatView.as_view()),
    path("conversations/<uuid:conversation_id>/find", views.FindView.as_view()),
]
