"""The names and limits that the SDK and the service agree on."""

from typing import Literal

Kind = Literal[
    "agent.run",
    "llm.call",
    "tool.call",
    "query.execute",
    "memory.read",
    "memory.write",
    "memory.delete",
    "policy.check",
    "decision",
    "embedding",
    "span",
]

MODEL = "llm.call"
SIDE_EFFECTS = ("tool.call", "memory.write", "memory.delete")
LOOKUPS = ("query.execute", "memory.read", "embedding")
SERVED_KINDS = (*SIDE_EFFECTS, *LOOKUPS)
CALL_KINDS = (MODEL, *SERVED_KINDS)
Provenance = Literal["recorded", "edited", "live"]

DEFAULT_URL = "http://127.0.0.1:4318"
VERIFYING_VARIABLE = "PLAYHEAD_VERIFYING"
RERUN_VARIABLE = "PLAYHEAD_RERUN"

SCOPE_NAME = "playhead"
# The version of this wire format, not of the package.
SCOPE_VERSION = "1"
MAX_REQUEST_BYTES = 64 * 1024 * 1024

KIND = "playhead.kind"
INPUT = "playhead.input"
OUTPUT = "playhead.output"
COST_USD = "playhead.cost_usd"
SNAPSHOT = "playhead.snapshot"
API = "playhead.api"
STREAM = "playhead.stream"
TOOL_SOURCE = "playhead.tool.source"
RESULT_TYPE = "playhead.tool.result_type"
ARTIFACT = "playhead.tool.artifact"
OUTPUT_SHAPE = "playhead.output_shape"
RAISED = "playhead.raised"
LANE = "playhead.lane"
GRAPH_RUN = "playhead.graph.run"
GRAPH_CHECKPOINT = "playhead.graph.checkpoint"
GRAPH_TASK = "playhead.graph.task"
RETURNS = "playhead.returns"
ITEM_SHAPES = "playhead.item_shapes"
BLOCK = "playhead.block"
HELD = "playhead.held"
HELD_DURING = "playhead.held_during"
HELD_INPUT = "playhead.held_input"

BRANCH = "playhead.branch"
PROVENANCE = "playhead.provenance"
WAS_SENT = "playhead.rerun.was_sent"
SOURCE = "playhead.rerun.source"
MATCH = "playhead.rerun.match"
SKIPPED = "playhead.rerun.skipped"
IS_COMPARISON = "playhead.rerun.is_comparison"
LIVE_OUTPUT = "playhead.rerun.live_output"

CONVERSATION_ID = "gen_ai.conversation.id"
USER_ID = "user.id"
OPERATION = "gen_ai.operation.name"
INDEX = "db.namespace"

TOOL_NAME = "gen_ai.tool.name"
TOOL_CALL_ID = "gen_ai.tool.call.id"
TOOL_ARGUMENTS = "gen_ai.tool.call.arguments"
TOOL_RESULT = "gen_ai.tool.call.result"

SCORE_EVENT = "gen_ai.evaluation.result"
SCORE_NAME = "gen_ai.evaluation.name"
SCORE_VALUE = "gen_ai.evaluation.score.value"
SCORE_LABEL = "gen_ai.evaluation.score.label"
SCORE_COMMENT = "gen_ai.evaluation.explanation"

PROVIDER = "gen_ai.provider.name"
REQUEST_MODEL = "gen_ai.request.model"
RESPONSE_MODEL = "gen_ai.response.model"
FINISH_REASONS = "gen_ai.response.finish_reasons"
INPUT_TOKENS = "gen_ai.usage.input_tokens"
OUTPUT_TOKENS = "gen_ai.usage.output_tokens"
CACHED_TOKENS = "gen_ai.usage.cache_read.input_tokens"
CACHE_WRITE_TOKENS = "gen_ai.usage.cache_write.input_tokens"
TIME_TO_FIRST_CHUNK = "gen_ai.response.time_to_first_chunk"
SERVER_ADDRESS = "server.address"
ERROR_TYPE = "error.type"
HTTP_STATUS = "http.response.status_code"
RESEND_COUNT = "http.request.resend_count"

OPERATION_OF_KIND = {
    "agent.run": "invoke_agent",
    "llm.call": "chat",
    "tool.call": "execute_tool",
    "query.execute": "retrieval",
    "embedding": "embeddings",
    "memory.read": "search_memory",
    "memory.write": "upsert_memory",
    "memory.delete": "delete_memory",
}


def given(**fields: object) -> dict[str, object]:
    """Keep the fields that the caller filled in: the wire format leaves the others out."""
    return {name: value for name, value in fields.items() if value is not None}
