"""An MCP server, on stdio when it is run."""

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

import playhead

server = MCPServer("shop", log_level="CRITICAL")


@server.tool()
@playhead.trace_tool
def stock(item: str) -> dict[str, int]:
    if item == "unicorn":
        raise ToolError("We sell no unicorns.")
    return {item: 3}


if __name__ == "__main__":
    server.run()
