from playhead_server.conversations.annotations.models import AnnotationKind

# In characters.
MAX_TEXT_LENGTH = 20_000
MAX_NAME_LENGTH = 200
MAX_TAG_LENGTH = 100
MAX_AUTHOR_LENGTH = 320

# Scores in spans are not counted: which of them a limit refused would depend on the order of their arrival.
MOST_IN_A_CONVERSATION = {AnnotationKind.NOTE: 2_000, AnnotationKind.TAG: 50, AnnotationKind.SCORE: 10_000}
