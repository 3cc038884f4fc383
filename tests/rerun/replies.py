"""What the scripted model says to the agents that ask about the weather."""

from tests.support.scripted_model import Reply, ToolCall

ANSWER = "Yes, it is foggy."


def asking_for(name="weather", **arguments):
    return Reply(tool_calls=[ToolCall(name, arguments or {"city": "Oslo"})], reasoning="Look it up.")
