from django.urls import path

from playhead_server.conversations.annotations import views
from playhead_server.conversations.annotations.import_view import AnnotationImportView

urlpatterns = [
    path("conversations/<uuid:conversation_id>/notes", views.NoteListView.as_view()),
    path("conversations/<uuid:conversation_id>/tags", views.TagListView.as_view()),
    path("conversations/<uuid:conversation_id>/scores", views.ScoreListView.as_view()),
    path("notes/<uuid:note_id>", views.NoteView.as_view()),
    path("tags/<uuid:tag_id>", views.TagView.as_view()),
    path("scores/<uuid:score_id>", views.ScoreView.as_view()),
    path("projects/<uuid:project_id>/tags", views.ProjectTagListView.as_view()),
    path("imports/annotations", AnnotationImportView.as_view()),
]
