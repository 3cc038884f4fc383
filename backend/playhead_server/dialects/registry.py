from playhead_server.dialects.base import Dialect
from playhead_server.dialects.conventions.genai import GenAI
from playhead_server.dialects.conventions.openinference import OpenInference
from playhead_server.dialects.conventions.playhead import Playhead

MAPPER_VERSION = 1
"""Kept on every event row, so that rows from an older mapper can be found and rebuilt from the originals."""

# The more specific convention goes first: many libraries write GenAI attributes beside their own.
DIALECTS: tuple[Dialect, ...] = (Playhead(), OpenInference(), GenAI())
