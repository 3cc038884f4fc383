from django.urls import path

from playhead_server.conversations.search.views import ConversationCsvView

urlpatterns = [path("projects/<uuid:project_id>/conversations/csv", ConversationCsvView.as_view())]
