from django.urls import path

from playhead_server.conversations.comparison.views import ComparisonView

urlpatterns = [path("conversations/<uuid:conversation_id>/compare/<uuid:other_id>", ComparisonView.as_view())]
