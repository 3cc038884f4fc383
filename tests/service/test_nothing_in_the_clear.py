"""No payload, identity or credential is found wherever the service keeps anything, at any stage."""

import base64
import hashlib
import json
import re
import socket

import pytest

from playhead_server.otlp.zstd import zstd
from tests.support.annotations import add, event_id, listed, result_event
from tests.support.spans import agent, chat, export_request, log, span, tool
from tests.support.stack import PASSWORD

PRIVATE = {
    name: f"zq{name}{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    for name in (
        *("conversation", "user", "question", "prompt", "answer", "argument", "error", "attribute", "resource"),
        *("note", "edit", "tag", "score", "label", "comment", "evaluation", "explanation", "author"),
    )
}


def private_turn(trace):
    return export_request(
        [
            agent(1, PRIVATE["conversation"], PRIVATE["user"], question=PRIVATE["question"], trace=trace),
            chat(2, prompt=PRIVATE["prompt"], answer=PRIVATE["answer"], trace=trace, parent=1),
            tool(3, arguments=PRIVATE["argument"], error=PRIVATE["error"], trace=trace, parent=1),
            span(4, attributes={PRIVATE["attribute"]: 1}, trace=trace, parent=1),
            span(
                5, events=[result_event(PRIVATE["evaluation"], 1, None, PRIVATE["explanation"])], trace=trace, parent=1
            ),
        ],
        resource={"host.name": PRIVATE["resource"]},
    )


def annotate(project, conversation):
    """Returns what was written, as it is read back."""
    note = add(project, conversation, "notes", text=PRIVATE["note"], event_id=event_id(2))
    assert project.call("PATCH", f"/notes/{note['id']}", {"text": PRIVATE["edit"]}).status == 200
    add(project, conversation, "tags", name=PRIVATE["tag"])
    add(project, conversation, "scores", name=PRIVATE["score"], label=PRIVATE["label"], comment=PRIVATE["comment"])
    bundle = {"trace_id": f"{1:032x}", "notes": [{"id": "1", "text": PRIVATE["note"], "author": PRIVATE["author"]}]}
    assert project.call("POST", "/imports/annotations", bundle, token=project.ingest_key).status == 200
    assert project.conversations(tag=PRIVATE["tag"], score=PRIVATE["score"])
    return [listed(project, conversation, kinds) for kinds in ("notes", "tags", "scores")]


def leaks(haystack, secrets):
    """Also in the disguises that are no protection: hex, base64, compression, and for an identity a plain hash."""
    haystack += b"".join(bytes.fromhex(run.decode()) for run in re.findall(rb"\\x((?:[0-9a-f]{2})+)", haystack))
    for frame in re.finditer(re.escape(zstd.compress(b"")[:4]), haystack):
        try:
            haystack += zstd.ZstdDecompressor().decompress(haystack[frame.start() : frame.start() + 2**16])
        except zstd.ZstdError:
            continue
    found = []
    for secret in secrets:
        raw = secret.encode()
        forms = [raw, raw.hex().encode(), *(base64.b64encode(raw[shift:])[:-4] for shift in range(3))]
        if secret in PRIVATE.values():
            forms += [hashlib.sha256(raw).digest()[:16], hashlib.sha256(raw).hexdigest()[:32].encode()]
        found += [secret for form in forms if form in haystack][:1]
    return found


@pytest.mark.parametrize(
    "disguise",
    [
        bytes,
        base64.b64encode,
        lambda raw: b"\\\\x" + zstd.compress(raw * 9).hex().encode(),
        lambda raw: raw.hex().encode(),
    ],
)
def test_the_search_sees_through_disguises(disguise):
    assert leaks(b"before " + disguise(b"x" + PRIVATE["user"].encode()) + b" after", PRIVATE.values()) == [
        PRIVATE["user"]
    ]


def everything_kept(stack):
    files = [stack.log, *(path for path in stack.data.rglob("*") if path.is_file())]
    if not stack.postgres:
        return b"".join(path.read_bytes() for path in files)
    dump = stack.postgres.dump(stack.env["PLAYHEAD_DATABASE_URL"])
    return dump + b"".join(path.read_bytes() for path in [*files, stack.postgres.log])


def test_nothing_private_is_kept_in_the_clear(stack):
    project = stack.project()
    secrets = [*PRIVATE.values(), project.ingest_key, project.api_token, PASSWORD]
    if stack.redis:
        monitor = socket.create_connection(("127.0.0.1", stack.redis.port), timeout=30)
        monitor.sendall(b"MONITOR\r\n")
    stack.serve()

    assert project.export(private_turn(1)).status == 200
    project.send_logs(log(2, PRIVATE["attribute"], {"content": PRIVATE["prompt"]}, {"user.id": PRIVATE["user"]}))
    kept = everything_kept(stack)  # without a worker, this has the inbox

    if stack.redis:
        stack.spawn("worker", "--concurrency=1")
    project.settle()
    kept += everything_kept(stack)
    stack.run("admin", "maintain", PLAYHEAD_SEAL_AFTER_SECONDS="0")
    assert project.export(private_turn(2)).status == 200
    project.settle()

    # Reading, and the mistakes that tend to be logged.
    [conversation] = project.conversations(user_id=PRIVATE["user"], external_id=PRIVATE["conversation"])
    read = [conversation, project.details(conversation), annotate(project, conversation)]
    assert len(leaks(json.dumps(read).encode(), secrets)) == len(PRIVATE)
    search = {"q": f"{PRIVATE['prompt']} {PRIVATE['error']}", "attribute": [f"host.name={PRIVATE['resource']}"]}
    for route in ("search", "csv"):
        found = project.call("POST", f"/projects/{project.id}/conversations/{route}", search)
        assert conversation["id"].encode() in found.body
    assert project.call("GET", f"/conversations/{PRIVATE['conversation']}").status == 404
    assert project.export(private_turn(3)[:-7]).status == 400
    assert project.export(json.dumps(PRIVATE)[:-3].encode(), "application/json").status == 400

    kept += everything_kept(stack)
    if stack.redis:
        stack.redis.stop()
        with monitor:
            commands = monitor.makefile("rb").read()
        assert b"LPUSH" in commands
        kept += commands
    assert b"gpt-4o-mini" in kept
    assert leaks(kept, secrets) == []
