"""What holds across the surface, so that an addition fits in."""

import json
import re
from collections import defaultdict
from pathlib import Path

import click

import playhead
from playhead_server.config import audiences
from playhead_server.config.doctor.variables import KNOWN
from tests.support.programs import ROOT
from tests.surface.readers import cli, settings

PATHS = json.loads((ROOT / "frontend/src/api/openapi.json").read_text())["paths"]


def test_a_flag_takes_the_same_sort_of_value_in_every_command():
    sorts = defaultdict(set)
    for _, command in cli.commands():
        for option in command.params:
            for flag in option.opts if isinstance(option, click.Option) else ():
                sorts[flag].add((option.is_flag, option.multiple, option.type.name, option.metavar))

    assert len(sorts) > 40
    assert {flag: found for flag, found in sorts.items() if len(found) > 1} == {}


def test_the_doctor_knows_exactly_the_settings_that_are_read():
    of_the_service, _ = settings.read_by_the_service()

    assert of_the_service | {name.removeprefix("PLAYHEAD_") for name in settings.named_by_the_sdk()} == KNOWN


def test_every_route_that_is_set_apart_exists():
    tops = (*audiences._WEB_APP_ROUTES, *audiences._SDK_ROUTES)

    assert [top for top in tops if not any(path.startswith(f"/api/v1{top}") for path in PATHS)] == []


def test_the_sdk_calls_no_route_that_may_change_with_the_web_app():
    """The SDK puts its paths together from parts, so a route is known by what follows its last id."""
    sources = (path for path in Path(playhead.__file__).parent.rglob("*.py") if "_providers" not in path.parts)
    source = "".join(path.read_text(encoding="utf-8") for path in sources)

    def is_called(route):
        return re.search(rf'["}}]{re.escape(route.rpartition("}")[2])}["?/]', source) is not None

    assert is_called("/projects/{project_id}/dashboard")
    assert [route for route in audiences._WEB_APP_ROUTES if is_called(route)] == []
