from typing import Literal

Api = Literal["chat", "responses", "messages"]

_ENDINGS: dict[str, Api] = {
    "/chat/completions": "chat",
    "/responses": "responses",
    # With its version, because OpenAI's threads and stored completions have "/messages" too.
    "/v1/messages": "messages",
}


def api_of(path: str) -> Api | None:
    """Which API a POST to `path` calls a model through. Hosts such as Azure differ only in what comes first."""
    bare = "/" + path.partition("?")[0].strip("/")
    return next((api for ending, api in _ENDINGS.items() if bare.endswith(ending)), None)
