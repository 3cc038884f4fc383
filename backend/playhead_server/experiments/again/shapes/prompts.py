"""A model call in no API's shape."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playhead._providers.values import Object


class Attachment(NamedTuple):
    """An image or a PDF: at an address, or in base64."""

    is_image: bool
    address: str | None = None
    mime_type: str = ""
    content: str = ""

    @property
    def url(self) -> str:
        return self.address or f"data:{self.mime_type};base64,{self.content}"


class Call(NamedTuple):
    id: str
    name: str
    arguments: Any


class Result(NamedTuple):
    id: str
    text: str


@dataclass
class Utterance:
    """What one role says before the next does. Its results come before its content, and its calls after."""

    role: str
    results: list[Result] = field(default_factory=list)
    content: list[str | Attachment] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(piece for piece in self.content if isinstance(piece, str))

    @property
    def has_attachments(self) -> bool:
        return any(isinstance(piece, Attachment) for piece in self.content)


class Tool(NamedTuple):
    name: str
    description: str | None
    schema: Object
    is_strict: bool


@dataclass
class Prompt:
    utterances: list[Utterance]
    tools: list[Tool]
    settings: Object
    """A writer takes those that its API has. The rest are reported as left out."""
    notes: list[str]

    def take(self, *names: str, **renamed: str) -> Object:
        """`renamed` maps the API's name for a setting to ours."""
        wanted = {name: name for name in names} | renamed
        return {theirs: self.settings.pop(ours) for theirs, ours in wanted.items() if ours in self.settings}
