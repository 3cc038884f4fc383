from playhead_server.api.problems import Conflict
from playhead_server.experiments.models import Status

_REASONS = {
    Status.ARMED: "The experiment has not been launched.",
    Status.RUNNING: "The experiment has already been launched.",
    Status.CANCELLED: "The experiment was cancelled.",
    Status.LOST: "The run was given up as lost, since it did not check in for a minute.",
    Status.EXPIRED: "The experiment expired before it was launched. Arm it again.",
}


def not_now(status: Status) -> Conflict:
    return Conflict(_REASONS.get(status, "The run has ended."))
