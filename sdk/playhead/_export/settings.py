"""What `configure` was told."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Mask = Callable[[str, str], str]


@dataclass(frozen=True)
class Destination:
    endpoint: str
    api_key: str = field(repr=False)


# Compared by identity: each span is sent under the settings that were in force when it ended.
@dataclass(frozen=True, eq=False)
class Settings:
    destination: Destination
    resource: Mapping[str, str]
    mask: Mask | None
