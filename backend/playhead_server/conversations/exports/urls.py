from django.urls import path

from playhead_server.conversations.exports.views import ExportView

urlpatterns = [path("conversations/<uuid:conversation_id>/export", ExportView.as_view())]
