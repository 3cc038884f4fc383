"""The routes that these commands call."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import requests

from playhead._console import tell
from playhead._errors import NotFound, PlayheadError
from playhead._http.answers import explanation
from playhead._http.service import Service, pages

Json = dict[str, Any]


class Api:
    def __init__(self) -> None:
        self._service = Service("PLAYHEAD_API_TOKEN", "an admin's API token", tell=tell)

    @cached_property
    def projects(self) -> list[Json]:
        if found := [each for page in self.pages("/projects") for each in page["results"]]:
            return found
        raise PlayheadError("This token's tenant has no projects.")

    @property
    def tenant(self) -> str:
        return f"/tenants/{self.projects[0]['tenant']['id']}"

    def project(self, named: str | None) -> Json | None:
        """By its id, slug or name. A tenant's only project need not be named."""
        if named is None:
            return self.projects[0] if len(self.projects) == 1 else None
        for field in ("id", "slug", "name"):
            if len(found := [each for each in self.projects if each[field] == named]) == 1:
                return found[0]
        raise NotFound(f"There is no project {named!r}. There are: {', '.join(p['slug'] for p in self.projects)}.")

    def pages(self, path: str, body: Json | None = None) -> Iterator[Json]:
        return pages(path, lambda route: self.json(route, body))

    def json(self, path: str, body: Json | None = None, *, may_repeat: bool = True) -> Json:
        return self._service.object_in(self.call(path, body, may_repeat=may_repeat))

    def call(
        self, path: str, body: Json | None = None, *, may_repeat: bool = True, stream: bool = False
    ) -> requests.Response:
        response = self._service.call(
            "GET" if body is None else "POST", path, body, may_repeat=may_repeat, stream=stream
        )
        media_type = response.headers.get("Content-Type", "")
        if response.status_code < 500 and media_type.startswith("application/problem+json"):
            raise PlayheadError(explanation(response))
        if response.status_code not in (200, 202) or media_type.startswith("text/html"):
            raise self._service.unexpected(response)
        return response
