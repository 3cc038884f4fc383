from playhead_server.dialects.base import Dialect
from playhead_server.dialects.conventions.genai import GenAI
from playhead_server.dialects.conventions.google_adk import GoogleADK
from playhead_server.dialects.conventions.langfuse import Langfuse
from playhead_server.dialects.conventions.langsmith import LangSmith
from playhead_server.dialects.conventions.logfire import Logfire
from playhead_server.dialects.conventions.mlflow import MLflow
from playhead_server.dialects.conventions.openinference import OpenInference
from playhead_server.dialects.conventions.openllmetry import OpenLLMetry
from playhead_server.dialects.conventions.playhead import Playhead
from playhead_server.dialects.conventions.pydantic_ai import PydanticAI
from playhead_server.dialects.conventions.strands import Strands
from playhead_server.dialects.conventions.vercel import Vercel

MAPPER_VERSION = 4
"""Kept on every event row, so that rows from an older mapper can be found and rebuilt from the originals."""

# Those that correct GenAI's attributes go before it, and those that only fill in for them go after.
DIALECTS: tuple[Dialect, ...] = (
    Playhead(),
    OpenInference(),
    LangSmith(),
    Langfuse(),
    MLflow(),
    Vercel(),
    OpenLLMetry(),
    GoogleADK(),
    Strands(),
    GenAI(),
    PydanticAI(),
    Logfire(),
)
