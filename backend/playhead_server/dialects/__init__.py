"""Pure: spans to events, with one module for each attribute convention.

To add a convention, subclass `base.Dialect` in a new module under `conventions/`, list it in `registry.DIALECTS`,
and raise `registry.MAPPER_VERSION` if it changes what is indexed.
"""
