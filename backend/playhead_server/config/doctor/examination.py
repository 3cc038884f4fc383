"""The order of the checks: each needs only what an earlier one found to work."""

import logging
from functools import partial

from playhead_server.config.doctor.findings import Check, Finding, run_checks, skipped
from playhead_server.config.doctor.variables import Variables
from playhead_server.config.startup import set_up_django

_CHECKS = ("settings", "database", "broker", "bucket", "keys", "disk", "backlog")
_NEEDS = {"database": "DATABASE_", "disk": "DATABASE_", "broker": "REDIS_", "bucket": "S3_", "keys": "ROOT_KEY"}


def examine() -> dict[str, list[Finding]]:
    logging.disable()  # the findings say it better
    variables = Variables()
    found = run_checks({"settings": variables.check})
    if variables.environment is not None:
        set_up_django()
        found |= _examine_services(variables.set_aside)
    return {name: found.get(name) or [skipped("of a fault above")] for name in _CHECKS}


def _examine_services(set_aside: set[str]) -> dict[str, list[Finding]]:
    from playhead_server.config.doctor import broker, contents, storage
    from playhead_server.config.doctor.database import Database

    def run(**checks: Check) -> dict[str, list[Finding]]:
        return run_checks({name: check for name, check in checks.items() if _NEEDS.get(name) not in set_aside})

    database = Database()
    found = run(
        database=database.check, broker=broker.check_broker, bucket=storage.check_bucket, disk=storage.check_disk
    )
    later: dict[str, Check] = {"keys": partial(contents.check_keys, database_is_current=database.is_current)}
    if database.is_current:
        later["backlog"] = contents.check_backlog
        if all(finding.status != "fault" for finding in found.get("bucket", ())):
            later["bucket"] = contents.check_cold_objects
    for name, findings in run(**later).items():
        found.setdefault(name, []).extend(findings)
    return found
