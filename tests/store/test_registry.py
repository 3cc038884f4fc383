"""A new table fails here until removal/registry.py says how retention and erasure reach it."""

from importlib.util import find_spec

from django.apps import apps
from django.db.models import BinaryField

from playhead_server.removal.registry import ACCESS, CONTENT, NEITHER, OWNERS, SETTINGS

REGISTERED = CONTENT + SETTINGS + ACCESS + OWNERS


def own_models():
    found = apps.get_models(include_auto_created=True)
    return {model._meta.label: model for model in found if model._meta.app_config.name.startswith("playhead_server")}


def test_every_table_is_registered_once():
    assert sorted([*(table.label for table in REGISTERED), *NEITHER]) == sorted(own_models())


def test_no_table_with_encrypted_columns_is_passed_off_as_holding_nothing():
    models = own_models()
    with_blobs = [label for label in NEITHER if any(isinstance(f, BinaryField) for f in models[label]._meta.fields)]
    assert with_blobs == ["tenancy.Installation"]


def test_content_is_reached_by_both_retention_and_erasure():
    for table in CONTENT:
        if not (table.trace or table.trace_key or table.conversation):
            assert find_spec(f"playhead_server.{table.retained_by}"), table.label
            assert find_spec(f"playhead_server.{table.erased_by}"), table.label


def test_every_registered_table_goes_with_its_project_or_tenant_or_with_a_trace():
    with_traces = {"removal.turns", "storage.releasing"}
    for table in REGISTERED:
        assert table.project or table.tenant or table.trace or table.erased_by in with_traces, table.label
