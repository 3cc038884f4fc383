import logging
import sys

from playhead_server.config.logs import DiscreetFormatter


def test_a_traceback_says_where_and_what_but_not_with_which_data():
    private = "words".upper()
    try:
        try:
            int(private)
        except ValueError as error:
            raise KeyError(private) from error
    except KeyError:
        record = logging.LogRecord("job", logging.ERROR, __file__, 1, "It failed", (), sys.exc_info())

    text = DiscreetFormatter().format(record)

    assert all(part in text for part in ("KeyError", "ValueError", "test_logs.py"))
    assert private not in text
