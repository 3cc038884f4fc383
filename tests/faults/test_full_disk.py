"""An embedded install whose disk fills up."""

import errno
import itertools
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import grpc
import psutil
import pytest

from tests.support.grpc_client import export_over_grpc
from tests.support.processes import wait_for
from tests.support.spans import agent, chat, export_request
from tests.support.stack import Stack
from tests.support.warm import try_warm


class Sender:
    def __init__(self, project):
        self.project, self.acknowledged, self._numbers = project, {}, itertools.count(1)

    def send(self, size=10):
        trace, prompt = next(self._numbers), os.urandom(size).hex()
        turn = [agent(1, f"talk {trace}", trace=trace), chat(2, trace=trace, parent=1, prompt=prompt)]
        answer = self.project.export(export_request(turn))
        if answer.status == 200:
            self.acknowledged[f"talk {trace}"] = prompt
        else:
            assert answer.status == 503
            assert int(answer.headers["Retry-After"]) <= 3
        return answer

    def send_until_refused(self, size):
        assert any(self.send(size).status == 503 for _ in range(200))

    def stored(self):
        return {
            found["external_id"]: event["input_messages"][0]["parts"][0]["content"]
            for found in self.project.conversations()
            for event in self.project.details(found)
            if event["kind"] == "llm.call"
        }


def assert_grpc_is_asked_to_retry(stack, project):
    with pytest.raises(grpc.RpcError) as refused:
        export_over_grpc(stack, project.ingest_key, export_request([agent(1, "refused", trace=10**6)]))
    assert refused.value.code() == grpc.StatusCode.UNAVAILABLE


def assert_recovers(stack, sender):
    wait_for(lambda: sender.send().status == 200, "a sender to be let in")
    assert stack.request("GET", "/readyz").status == 200
    sender.project.settle()
    assert sender.stored() == sender.acknowledged
    assert sender.project.stats()["quarantined"] == 0
    assert sender.project.get(f"/projects/{sender.project.id}/metrics")["total"]["count"] == 2 * len(
        sender.acknowledged
    )
    stack.admin("verify")


@contextmanager
def small_disk(folder):
    """Yields whether this user may mount one."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", folder]
    is_mounted = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill(file):
    with file.open("ab", buffering=0) as filler, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        filler.writelines(itertools.repeat(bytes(2**20), 65))


def is_alive(stack):
    assert stack.processes["serve"].poll() is None, stack.log.read_text()
    with suppress(OSError):
        return stack.request("GET", "/healthz").status == 200


def run_out_of_space(stack, sender):
    filler, project = stack.data / "filler", sender.project
    stack.kill()
    stack.env["PLAYHEAD_SEAL_AFTER_SECONDS"] = "3600"
    stack.serve()
    filler.write_bytes(bytes(24 * 2**20))
    sender.send_until_refused(2**19)
    assert sender.stored().items() <= sender.acknowledged.items()

    # Now something else takes every byte that is left. A new token has no reading in the audit log yet.
    filler.unlink()
    wait_for(lambda: sender.send().status == 200, "a sender to be let in")
    project.settle()
    project.api_token = project.token("admin")
    fill(filler)
    assert b"disk is full" in sender.send().body
    assert_grpc_is_asked_to_retry(stack, project)
    assert [stack.request("GET", path).status for path in ("/healthz", "/readyz")] == [200, 503]
    assert sender.stored() == sender.acknowledged

    # All that was sent is now due to be sealed, which would take the room that readers need.
    stack.kill()
    stack.env["PLAYHEAD_SEAL_AFTER_SECONDS"] = "0"
    try_warm(["admin", "maintain"], stack.env, stack.home)
    assert shutil.disk_usage(stack.data).free > 2**20
    assert stack.query("SELECT count(*) FROM storage_chunk")[0][0] > 10
    stack.spawn("serve", *stack.ports)
    wait_for(lambda: is_alive(stack), "a start on the full disk")
    assert sender.stored() == sender.acknowledged
    filler.unlink()


def limit_files(stack, size):
    server = psutil.Process(stack.processes["serve"].pid)
    for process in (server, *server.children()):
        process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


def have_writes_refused(stack, sender):
    """The kernel cuts a write short and refuses the next, as on a full disk, but nothing gives warning of it."""
    project = sender.project
    [conversation] = project.conversations()
    before, unused_token = project.details(conversation), project.token("admin")
    limit_files(stack, 3 * 2**20)
    sender.send_until_refused(2**17)
    limit_files(stack, 0)
    assert sender.send().status == 503
    assert_grpc_is_asked_to_retry(stack, project)
    assert project.details(conversation) == before
    assert project.get(f"/projects/{project.id}/dashboard", token=unused_token)["steps"]["total"]["count"] >= 2
    # Nobody reads a conversation without an entry in the audit log.
    assert project.call("GET", f"/conversations/{conversation['id']}/export", format="otlp").status == 503
    limit_files(stack, psutil.RLIM_INFINITY)


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="This system cannot limit a running process's files.")
def test_a_full_disk_refuses_senders_serves_readers_and_is_got_over(tmp_path):
    with Stack(tmp_path, PLAYHEAD_SEAL_AFTER_SECONDS="0") as stack:
        prepared = stack.data.rename(tmp_path / "prepared")
        with small_disk(stack.data) as is_small:
            shutil.copytree(prepared, stack.data, dirs_exist_ok=True)
            sender = Sender(stack.start().project())
            sender.project.change(cold_after_seconds=0)
            assert sender.send().status == 200
            sender.project.settle()

            for trouble in [have_writes_refused, run_out_of_space] if is_small else [have_writes_refused]:
                trouble(stack, sender)
                assert_recovers(stack, sender)
