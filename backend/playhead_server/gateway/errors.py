"""What can go wrong in the gateway itself. No message quotes the request, which holds the provider's key."""

from typing import NamedTuple

from django.http import HttpResponse, JsonResponse


class Failure(NamedTuple):
    code: str
    message: str


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.failure = status, Failure(code, message)

    def response(self) -> HttpResponse:
        """OpenAI's and Anthropic's shapes at once, so that either's client shows the message."""
        code, message = self.failure
        error = {"type": code, "code": code, "message": f"Playhead gateway: {message}"}
        headers = {"Retry-After": "1"} if self.status == 503 else None
        return JsonResponse({"type": "error", "error": error}, status=self.status, headers=headers)
