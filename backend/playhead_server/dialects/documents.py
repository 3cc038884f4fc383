"""Retrieved chunks in one shape."""

from typing import Any

from playhead_server.dialects.coerce import as_name, as_number, as_text, decoded_structure
from playhead_server.dialects.parts import first_of
from playhead_server.dialects.types import Document


def read_documents(found: Any) -> list[Document] | None:
    if isinstance(found, dict):
        found = found.get("documents")
    return [_document(item) for item in found] if isinstance(found, list) else None


def _document(item: Any) -> Document:
    fields = item if isinstance(item, dict) else {"content": item}
    return {
        "id": as_name(fields.get("id")),
        "content": as_text(first_of(fields, "content", "page_content", "text")),
        "score": as_number(fields.get("score")),
        "metadata": decoded_structure(fields.get("metadata")),
    }
