"""Do things at another time."""

from datetime import timedelta
from unittest import mock

from django.utils import timezone


def ago(**time):
    """What is done within this was done so long ago."""
    return _shifted(-timedelta(**time))


def later(**time):
    return _shifted(timedelta(**time))


def _shifted(by):
    return mock.patch.object(timezone, "now", return_value=timezone.now() + by)
