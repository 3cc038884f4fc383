"""The metrics that operators' alerts and charts name, with their labels."""

from unittest import mock

from prometheus_client.metrics import MetricWrapperBase

from playhead_server.config.health import gauges
from playhead_server.monitoring import instruments


def facts():
    for instrument in vars(instruments).values():
        if isinstance(instrument, MetricWrapperBase):
            yield from _of_family(instrument.describe()[0], instrument._labelnames)
    # Only the values would come from a database.
    with (
        mock.patch.object(gauges, "measure_waiting", return_value=dict.fromkeys(gauges.WAITING, 0)),
        mock.patch.object(gauges, "troubles", return_value={"database": None}),
    ):
        for family in (*gauges.InstallGauges().collect(), *gauges.ProcessGauges().collect()):
            yield from _of_family(family, family.samples[0].labels)


def _of_family(family, labels):
    name = f"{family.name}_total" if family.type == "counter" else family.name
    yield f"{name} is a {family.type}"
    yield from (f"{name} has the label {label}" for label in labels)
