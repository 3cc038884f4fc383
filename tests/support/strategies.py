from hypothesis import strategies as st

# Words that the readers look for, so that random structures reach their branches.
WORDS = st.sampled_from(
    "role parts content type text user assistant tool system messages choices message output input prompt id name "  # noqa: SIM905
    "tool_calls tool_call tool_call_id function arguments tool_result tool_use reasoning summary image image_url "
    "source url data file documents score metadata values key value 0 1 lc kwargs args human ai generations "
    "contents candidates config blocks json toolUse toolResult inline_data reasoningContent tool-call format".split()
)
_TEXT = WORDS | st.text(max_size=8)


def _nested(scalars):
    return st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=4), max_leaves=12
    )


_SCALARS = st.none() | st.booleans() | _TEXT
JSON_VALUES = _nested(_SCALARS | st.integers() | st.floats() | st.sampled_from([10**400, "\ud83d", "1e999"]))
ATTRIBUTE_VALUES = _nested(
    _SCALARS | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | st.binary(max_size=5)
)
