import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.http import StreamingHttpResponse

from playhead_server.ingest import crowding
from playhead_server.ingest.crowding import Lanes
from playhead_server.web.threads import confine_requests
from tests.support.processes import wait_for


def test_many_senders_with_one_key_leave_a_thread_for_others_and_are_all_served():
    inside, release = [], threading.Event()

    def application(environ, _):
        if environ["HTTP_AUTHORIZATION"] == "loud":
            inside.append(environ)
            release.wait(30)
        return [b"stored"]

    def export(key):
        return confined({"PATH_INFO": "/v1/traces", "HTTP_AUTHORIZATION": key}, None)

    confined = confine_requests(application, 4)
    with ThreadPoolExecutor(21) as senders:
        flood = senders.map(export, ["loud"] * 20)
        try:
            wait_for(lambda: len(inside) >= 3, "the flood")
            assert senders.submit(export, "quiet").result(10) == [b"stored"]
            assert len(inside) == 3
        finally:
            release.set()
        assert list(flood) == [[b"stored"]] * 20


def test_one_who_gives_up_waiting_takes_no_place(monkeypatch):
    monkeypatch.setattr(crowding, "_LONGEST_WAIT_SECONDS", 0)
    lanes = Lanes(1)
    with lanes.enter("a") as first, lanes.enter("a") as second, lanes.enter("b") as other:
        assert (first, second, other) == (True, False, True)
    with lanes.enter("a") as again:
        assert again


@pytest.mark.parametrize("is_read", [True, False])
def test_a_download_stays_on_its_thread_and_gives_it_back(is_read):
    def application(environ, _):
        began_on = threading.get_ident()
        return StreamingHttpResponse(b"%d" % (threading.get_ident() == began_on) for _ in range(3))

    def download():
        pieces = confined({"PATH_INFO": "/api/v1/export"}, None)
        assert not is_read or b"".join(pieces) == b"111"
        pieces.close()
        done.append(True)

    confined, done = confine_requests(application, 1), []
    for _ in range(2):
        threading.Thread(target=download, daemon=True).start()
    wait_for(lambda: len(done) == 2, "both downloads", seconds=10)
