"""Give an empty database today's schema in one step. Replaying every migration takes twenty times as long."""

from typing import Any, cast

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from playhead_server.db.operations import BeyondModels


def create_schema(executor: MigrationExecutor) -> None:
    """One transaction, after which every migration counts as applied."""
    plan = [migration for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]
    record: Any = executor.recorder.Migration
    with connection.schema_editor() as editor:
        for model in (record, *apps.get_models()):
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for operation in (operation for migration in plan for operation in migration.operations):
            if isinstance(operation, BeyondModels):
                operation.code(cast(Any, apps), editor)
        record.objects.bulk_create(record(app=migration.app_label, name=migration.name) for migration in plan)
