"""Say which conversation, and which end user, the steps in a block belong to."""

from typing import Any

from opentelemetry import context

from playhead import _active, _scope, _wire
from playhead._step_recording import StepRecording
from playhead._values import to_text


class ConversationBlock:
    def __init__(self, conversation_id: object, user_id: object) -> None:
        named = {_wire.CONVERSATION_ID: conversation_id, _wire.USER_ID: user_id}
        # A missing id must not become the conversation "None", shared by everyone who lacks one.
        self._identity = {key: text for key, value in named.items() if value is not None and (text := to_text(value))}

    def __enter__(self) -> None:
        identity, outer = self._identity, _scope.identity_in(context.get_current())
        conversation_id = identity.get(_wire.CONVERSATION_ID)
        if conversation_id is not None and conversation_id == outer.get(_wire.CONVERSATION_ID):
            identity = outer | identity
        if isinstance(step := context.get_value(_scope.STEP), StepRecording):
            step.adopt(identity)
        _scope.enter(self, context.set_value(_scope.IDENTITY, identity))

    def __exit__(self, *exc_info: object) -> None:
        _scope.leave(self)

    async def __aenter__(self) -> None:
        self.__enter__()

    async def __aexit__(self, *exc_info: object) -> None:
        self.__exit__()


def conversation(id: object, *, user_id: object = None) -> ConversationBlock:
    """Put every span started in the block, other libraries' too, in one conversation. Opens no span.

    Use the same `id` for each turn. Both ids are recorded as text.
    """
    return ConversationBlock(id, user_id)


def recorded_inputs(*, arguments: bool = False) -> list[Any]:
    """In a rerun, what the end user wrote in each turn; otherwise an empty list.

    With `arguments`, each turn's entry is what the agent's function was given, by name, as plain JSON.
    """
    turns = _active.rerun.inputs() if _active.rerun else []
    return [turn["arguments" if arguments else "text"] for turn in turns]
