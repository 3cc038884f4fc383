"""The exchange that every program in docs/connecting/frameworks.md has with the model."""

import json
from dataclasses import replace

from tests.support.scripted_model import Reply, ToolCall, _response

INSTRUCTIONS = "You help a shop's customers."
QUESTION = "Where is parcel 2 of A-1042?"
CALL = ToolCall("track_order", {"order_id": "A-1042", "parcel": 2}, id="call_depot")
RESULT = "Parcel 2 of A-1042 left the depot on Tuesday."
ANSWER = "It is on its way, and should arrive by Friday."

REPLIES = (
    Reply(tool_calls=[CALL], input_tokens=211, output_tokens=17),
    Reply(ANSWER, input_tokens=307, output_tokens=29, cache_read=128),
)


def echoing_instructions(reply):
    """OpenAI repeats a request's instructions in its Response, and OpenInference records them from there."""

    def answer(request):
        if not (instructions := request.json.get("instructions")):
            return reply
        body = _response(reply, request.json["model"]) | {"instructions": instructions}
        return replace(reply, body=json.dumps(body).encode())

    return answer
