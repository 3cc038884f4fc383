"""Hold a LangChain retriever from within, so that its callbacks still run."""

import dataclasses
import importlib
from typing import Any

from playhead._providers.values import as_object
from playhead._rerun.calls import Directive
from playhead._rerun.holding import as_it_was, hold, hold_async
from playhead._rerun.session import Session
from playhead._step_recording import StepRecording
from playhead._typed import Unrestorable


def stand_in(session: Session, retriever: Any, step: StepRecording) -> object:
    """A copy, since other threads may be searching."""

    def search(*args: object, **kwargs: object) -> object:
        return hold(session, step, lambda: retriever._get_relevant_documents(*args, **kwargs), _rebuild)

    async def search_async(*args: object, **kwargs: object) -> object:
        return await hold_async(session, step, lambda: retriever._aget_relevant_documents(*args, **kwargs), _rebuild)

    copy = retriever.model_copy()
    vars(copy).update(_get_relevant_documents=search, _aget_relevant_documents=search_async)
    return copy


def _rebuild(directive: Directive) -> object:
    if directive.provenance == "recorded" and directive.match != "reconstructed":
        return as_it_was(directive)
    if not isinstance(found := directive.value or [], list):
        raise Unrestorable("A retriever returns a list of documents, each its text or an object with `page_content`.")
    documents: Any = as_it_was(dataclasses.replace(directive, value=[_as_langchains(item) for item in found]))
    document = importlib.import_module("langchain_core.documents").Document
    try:
        return [document(**item) if isinstance(item, dict) else item for item in documents]
    except (TypeError, ValueError) as error:
        raise Unrestorable(f"It holds something that is no document: {error}") from None


def _as_langchains(item: object) -> dict[str, object]:
    """An edit may give a text alone, or a document as the replay shows it. So may another instrumentor."""
    if not isinstance(item, dict):
        return {"page_content": item}
    if "page_content" in item:
        return item
    return {"id": item.get("id"), "metadata": as_object(item.get("metadata")), "page_content": item.get("content")}
