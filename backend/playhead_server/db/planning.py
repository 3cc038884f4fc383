from django.db import connection

from playhead_server.db.locks import is_postgres


def look_up_by_index() -> None:
    """Until the transaction ends, for one that only ever wants a few rows by their keys.

    Statistics lag behind a table that is filling quickly, and PostgreSQL then reads all of it for each batch.
    """
    if is_postgres():
        with connection.cursor() as cursor:
            # A scan that cannot be avoided is now so costly on paper that it would be compiled first.
            settings = ("enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit")
            cursor.execute("SELECT " + ", ".join(f"set_config('{name}', 'off', true)" for name in settings))
