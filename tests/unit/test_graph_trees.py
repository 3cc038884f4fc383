"""A graph's values, as they are recorded."""

from dataclasses import dataclass

from playhead._langgraph.trees import Encoder, opaque_type_in, plain


@dataclass
class Connection:
    server: str

    async def __aenter__(self):
        return self


def test_a_client_that_is_a_dataclass_is_not_opened():
    tree = Encoder().encode({"tools": Connection("https://shop.example/mcp?key=secret")})

    assert plain(tree) == {"tools": "<Connection>"}
    assert opaque_type_in(tree) == "Connection"
