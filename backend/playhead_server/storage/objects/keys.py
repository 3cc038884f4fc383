"""Where each kind of object lives. Keys hold ids of our own making, and nothing that was sent."""

from typing import NamedTuple
from uuid import UUID

SEGMENTS = "segments/"
TOMBSTONES = "tombstones/"


class Bucket(NamedTuple):
    name: str
    endpoint_url: str | None
    prefix: str


def segments_of(tenant_id: UUID, project_id: UUID | None = None) -> str:
    return f"{SEGMENTS}{tenant_id}/" + (f"{project_id}/" if project_id else "")


def segment_key(tenant_id: UUID, project_id: UUID, segment_id: UUID) -> str:
    """The same at every attempt, so that an interrupted upload is written over and leaves no second object."""
    return f"{segments_of(tenant_id, project_id)}{segment_id}"


def tombstones_of(tenant_id: UUID) -> str:
    return f"{TOMBSTONES}{tenant_id}/"


def tombstones_key(tenant_id: UUID, file_id: UUID) -> str:
    return f"{tombstones_of(tenant_id)}{file_id}"


def owner_of(key: str) -> tuple[UUID, UUID] | None:
    """The tenant and project of a key among the segments."""
    try:
        _, tenant_id, project_id, _ = key.split("/")
        return UUID(tenant_id), UUID(project_id)
    except ValueError:
        return None


def segment_id_in(key: str) -> UUID | None:
    try:
        return UUID(key.rpartition("/")[2])
    except ValueError:
        return None
