from playhead_server.storage.blobs import open_chunk, open_segment
from playhead_server.storage.models import Chunk, Segment
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project


def stored_spans(project):
    """Every copy of every span in the project's chunks and segments."""
    keyring = keyring_of(Project.objects.get(id=project.id).tenant_id)
    hot = [open_chunk(keyring, chunk) for chunk in Chunk.objects.filter(project_id=project.id)]
    warm = [open_segment(keyring, segment) for segment in Segment.objects.filter(project_id=project.id)]
    return [raw for spans in hot + warm for raw in spans]


def objects_of(project):
    return [found.key for found in object_store().list(keys.segments_of(project.tenant, project.id))]


def stored_text(project):
    return b"".join(record.body for record in stored_spans(project))
