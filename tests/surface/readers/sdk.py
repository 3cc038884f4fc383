"""The package's modules and names, and every class that a public signature hands out."""

import ast
import dataclasses
import inspect
import pkgutil
import types
import typing

import playhead

# Instances of the others come from the SDK, so their constructors are free to change.
MADE_BY_USERS = ("Client", "Replayer")
PROTOCOLS = ("__enter__", "__aenter__", "__iter__", "__getattr__", "__call__", "__len__")


def facts():
    for module in pkgutil.iter_modules(playhead.__path__):
        if not module.name.startswith("_"):
            yield f"playhead.{module.name} is a module"
    exported = {name: getattr(playhead, name) for name in playhead.__all__}
    classes = [value for value in exported.values() if inspect.isclass(value)]
    for name in {*exported, *vars(playhead)}:
        if not name.startswith("_"):
            yield f"playhead.{name} is exported"
    for name, value in exported.items():
        if not inspect.isclass(value):
            yield from _of_function(name, value, classes)
    for kind in classes:  # grows as signatures name more of them
        yield from _of_class(kind, classes)


def _of_class(kind, classes):
    name = kind.__name__
    for base in kind.__bases__:
        if base is not object:
            yield f"{name} is a {_spelled(base, classes)}"
    if name in MADE_BY_USERS:
        yield from _of_function(name, kind.__init__, classes)
    if dataclasses.is_dataclass(kind):
        attributes = {field.name: f": {_spelled(field.type, classes)}" for field in _public_fields(kind)}
    else:
        attributes = dict.fromkeys(_assigned_to_self(kind), "")
    for member, value in vars(kind).items():
        if member in PROTOCOLS:
            yield f"{name}.{member} exists"
        elif isinstance(value, property):
            attributes[member] = f": {_spelled(inspect.signature(value.fget).return_annotation, classes)}"
        elif not member.startswith("_") and inspect.isroutine(value):
            yield from _of_function(f"{name}.{member}", getattr(kind, member), classes)
        else:
            attributes.setdefault(member, "")
    yield from (f"{name}.{member}{what}" for member, what in attributes.items() if not member.startswith("_"))


def _public_fields(kind):
    return [field for field in dataclasses.fields(kind) if not field.name.startswith("_")]


def _assigned_to_self(kind):
    for node in ast.walk(ast.parse(inspect.getsource(kind))):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield name


def _of_function(name, function, classes):
    signature = inspect.signature(function, eval_str=True)
    parameters = [parameter for parameter in signature.parameters.values() if parameter.name != "self"]
    required = [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    # In one line, so that a new parameter without a default reads as a change and not as an addition.
    yield f"{name}() requires {', '.join(required) or 'nothing'}"
    if not (name in MADE_BY_USERS or signature.return_annotation is typing.Any):
        yield f"{name}() returns {_spelled(signature.return_annotation, classes)}"
    for position, parameter in enumerate(parameters, 1):
        subject, annotation = f"{name}({parameter.name})", parameter.annotation
        if typing.get_origin(annotation) is typing.Literal:
            yield from (f"{subject} takes {choice!r}" for choice in typing.get_args(annotation))
            annotation = str
        place = "" if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD) else f" {position}"
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"{subject}: {_spelled(annotation, classes)}{default}, {parameter.kind.description}{place}"


def _spelled(annotation, classes):
    """Alike on every version of Python, which `repr` is not. Adds the SDK's own classes to `classes`."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if isinstance(annotation, list):
        return f"[{', '.join(_spelled(item, classes) for item in annotation)}]"
    if origin in (typing.Union, types.UnionType):
        return " | ".join(_spelled(argument, classes) for argument in arguments)
    if origin is typing.Literal:
        return " | ".join(map(repr, arguments))
    if origin is not None:
        return origin.__name__ + (_spelled(list(arguments), classes) if arguments else "")
    if inspect.isclass(annotation) and annotation.__module__.startswith("playhead.") and annotation not in classes:
        classes.append(annotation)
    return {None: "None", type(None): "None", ...: "..."}.get(annotation) or annotation.__name__
