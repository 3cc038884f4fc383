"""Routes, with their parameters and fields. Those that only the web app uses are left out."""

from drf_spectacular.generators import SchemaGenerator

from playhead_server.config import urls
from playhead_server.config.audiences import AUDIENCE, WEB_APP
from tests.surface.readers.json_schema import references_in, schema_facts


def facts():
    yield from (f"outside the API: {route.pattern}" for route in urls.for_other_programs)
    document = SchemaGenerator().get_schema(public=True)
    sent, answered = [], []
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            if operation[AUDIENCE] != WEB_APP:
                yield from _of_operation(f"{path.removeprefix('/api/v1')} {method.upper()}", operation)
                sent += references_in([operation.get("parameters"), operation.get("requestBody")])
                answered += references_in(operation["responses"])
    for names, is_input in ((sent, True), (answered, False)):
        for name, schema in _reached_from(names, document["components"]["schemas"]).items():
            yield from schema_facts(name, schema, is_input=is_input)


def _of_operation(route, operation):
    yield f"{route} is for: {operation[AUDIENCE]}"
    parameters = [parameter for parameter in operation.get("parameters", ()) if parameter["in"] != "path"]
    body = operation.get("requestBody", {})
    required = sorted(one["name"] for one in parameters if one.get("required")) + ["a body"] * body.get("required", 0)
    yield f"{route} requires {', '.join(required) or 'nothing'}"
    for parameter in parameters:
        yield from schema_facts(f"{route} ?{parameter['name']}", parameter["schema"], is_input=True)
    for media_type, content in body.get("content", {}).items():
        yield from schema_facts(f"{route} takes {media_type}", content["schema"], is_input=True)
    for status, response in operation["responses"].items():
        if "content" not in response:
            yield f"{route} answers {status}"
        for media_type, content in response.get("content", {}).items() if status != "default" else ():
            yield from schema_facts(f"{route} answers {status} {media_type}", content["schema"], is_input=False)


def _reached_from(names, components):
    reached = {}
    while names:
        if (name := names.pop()) not in reached:
            reached[name] = components[name]
            names += references_in(components[name])
    return reached
