from django.db import DataError, Error, IntegrityError


def is_outage(error: BaseException) -> bool:
    """Whether the database, rather than the data written to it, is at fault."""
    return isinstance(error, Error) and not isinstance(error, DataError | IntegrityError)
