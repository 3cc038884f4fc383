"""The tools of `playhead mcp`, as it lists them."""

from playhead._mcp.tools import TOOLS
from tests.surface.readers.json_schema import schema_facts


def facts():
    for name, tool in TOOLS.items():
        listed = tool.listed(name)
        yield f"{name} {'only reads' if listed.annotations.read_only_hint else 'changes something'}"
        for subject, schema in {name: listed.input_schema, **listed.input_schema.get("$defs", {})}.items():
            yield from schema_facts(subject, schema, is_input=True)
