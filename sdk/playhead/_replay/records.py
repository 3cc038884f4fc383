"""The API's objects, as dictionaries whose keys also read as attributes."""

from typing import Any


class Record(dict[str, Any]):
    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"There is no field {name!r}. The fields: {', '.join(self)}.") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Event(Record):
    """One event with its payload, under the API's names: `event.kind` and `event["kind"]` are the same."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<Event {self.get('kind')!r} {self.get('name')!r}, id {self.get('id')!r}>"
