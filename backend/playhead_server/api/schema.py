from typing import Any

from drf_spectacular.openapi import AutoSchema

from playhead_server.api.problems import PROBLEM_TYPE, ProblemSerializer


class SchemaWithProblems(AutoSchema):
    """Every operation's errors are problem details."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is not None:
            problem = self.resolve_serializer(ProblemSerializer(), "response").ref
            operation["responses"]["default"] = {
                "description": "A problem.",
                "content": {PROBLEM_TYPE: {"schema": problem}},
            }
        return operation
