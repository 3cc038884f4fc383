"""An export is built in memory, so that a damaged blob is an error rather than a file that ends early."""

import io
from collections.abc import Iterable

from django.db.models import Sum

from playhead._replay.document import MAX_BYTES, encoded
from playhead_server.api.problems import Unprocessable
from playhead_server.conversations.models import Conversation
from playhead_server.storage.models import Segment, SegmentPart

MAX_EXPORT_BYTES = MAX_BYTES


class TooLargeToExport(Unprocessable):
    pass


def require_exportable(conversation: Conversation) -> None:
    """Judged by the size of its originals, without reading them."""
    parts = SegmentPart.objects.filter(trace_key__in=conversation.traces.values("key"))
    sealed = Segment.objects.filter(id__in=parts.values("segment_id")).aggregate(weight=Sum("weight", default=0))
    if conversation.hot_weight + sealed["weight"] > MAX_EXPORT_BYTES:
        raise TooLargeToExport(
            f"The conversation is over {MAX_EXPORT_BYTES // 2**20:,} MiB, the most that one export holds."
        )


def gathered(pieces: Iterable[str]) -> bytes:
    written = io.BytesIO()
    for piece in pieces:
        written.write(encoded(piece))
        if written.tell() > MAX_EXPORT_BYTES:
            raise TooLargeToExport(
                f"In this format the conversation is over {MAX_EXPORT_BYTES // 2**20:,} MiB, the most that one export "
                "holds. The formats otlp and otlp-logs hold its originals."
            )
    return written.getvalue()
