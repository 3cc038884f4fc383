"""A JSON Schema as facts: one for each field, and one for each value of an enumeration."""

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "maxLength", "maxItems", "default")


def schema_facts(subject, schema, *, is_input):
    yield f"{subject}: {_type_of(schema)}" + "".join(f", {key} {schema[key]!r}" for key in _BOUNDS if key in schema)
    yield from _inner_facts(subject, schema, is_input)


def _inner_facts(subject, schema, is_input):
    yield from (f"{subject} can be {value!r}" for value in schema.get("enum", ()))
    required = sorted(schema.get("required", ()))
    if is_input and "properties" in schema:
        # In one line, so that a new field which must be sent reads as a change and not as an addition.
        yield f"{subject} requires {', '.join(required) or 'nothing'}"
    for name, field in schema.get("properties", {}).items():
        may_lack = "" if is_input or name in required else "?"
        yield from schema_facts(f"{subject}.{name}{may_lack}", field, is_input=is_input)
    for inner in (schema.get("items"), schema.get("additionalProperties"), *_alternatives(schema)):
        if isinstance(inner, dict):
            yield from _inner_facts(subject, inner, is_input)


def references_in(schema):
    if isinstance(schema, dict) and "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    elif isinstance(schema, dict | list):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            yield from references_in(inner)


def _alternatives(schema):
    return [inner for key in ("allOf", "oneOf", "anyOf") for inner in schema.get(key, ())]


def _type_of(schema):
    if "$ref" in schema:
        name = next(references_in(schema))
    elif alternatives := _alternatives(schema):
        name = " or ".join(map(_type_of, alternatives))
    elif "items" in schema:
        name = f"list of {_type_of(schema['items'])}"
    elif isinstance(schema.get("additionalProperties"), dict):
        name = f"map of {_type_of(schema['additionalProperties'])}"
    else:
        name = schema.get("format") or schema.get("type", "any")
    return f"{name} or null" if schema.get("nullable") else name
