import logging
from collections import deque
from collections.abc import Iterable, Iterator

from playhead_server.db.failures import is_outage
from playhead_server.storage.objects.base import StoreTrouble

logger = logging.getLogger(__name__)


def round_robin(works: Iterable[Iterator[None]]) -> Iterator[None]:
    """A step of each in turn. If one fails for a cause of its own the others finish, and then that is raised."""
    running, failure = deque(works), None
    while running:
        work = running.popleft()
        try:
            next(work)
        except StopIteration:
            continue
        except Exception as error:
            if is_outage(error) or isinstance(error, StoreTrouble):
                raise
            logger.exception("A job failed in one project")
            failure = error
        else:
            running.append(work)
            yield
    if failure is not None:
        raise failure
