"""Retrieved chunks in one shape."""

from typing import Any

from playhead_server.dialects.coerce import as_mapping, as_name, as_number, as_text, decoded_structure
from playhead_server.dialects.langchain import fields_of
from playhead_server.dialects.parts import first_of
from playhead_server.dialects.types import Document


def read_documents(found: Any) -> list[Document] | None:
    if isinstance(found, dict):
        found = first_of(found, "documents", "output", "outputs", "results", "nodes")
    return [_document(item) for item in found] if isinstance(found, list) else None


def _document(item: Any) -> Document:
    fields = fields_of(item) if isinstance(item, dict) else {"content": item}
    fields = as_mapping(fields.get("node")) | fields
    metadata = decoded_structure(fields.get("metadata"))
    content = first_of(fields, "content", "page_content", "pageContent", "text", "document")
    if content is None and fields.keys() - {"id", "score", "metadata", "content"}:
        content = item  # of no known shape, and better shown whole than not at all
    return {
        "id": as_name(first_of(fields, "id", "id_")),
        "content": as_text(content),
        "score": as_number(first_of(as_mapping(metadata) | fields, "score", "relevance_score", "distance")),
        "metadata": metadata,
    }
