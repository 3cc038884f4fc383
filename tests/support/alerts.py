"""Receivers of our own, on loopback, and short ways to set up alerts."""

import base64
import hashlib
import hmac
import json
import socketserver
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler
from typing import Any, NamedTuple

from django.test import override_settings


class _Loopback(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.port, self.connections, self.received = self.server_address[1], 0, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class Hook(NamedTuple):
    path: str
    headers: Any
    body: bytes

    def json(self):
        return json.loads(self.body)

    def is_signed_with(self, secret):
        signed = f"{self.headers['webhook-id']}.{self.headers['webhook-timestamp']}.".encode() + self.body
        digest = hmac.new(base64.b64decode(secret.removeprefix("whsec_")), signed, hashlib.sha256).digest()
        return self.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"


class _Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(Hook(self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.answer(self.wfile)


class Receiver(_Loopback):
    def __init__(self):
        super().__init__(_Webhook)
        self.url, self.status = f"http://127.0.0.1:{self.port}/hooks/zq-token", 200

    def answer(self, stream):
        stream.write(f"HTTP/1.1 {self.status} zq-reason\r\nLocation: {self.url}\r\n\r\nzq-response".encode())

    def changes(self):
        return [hook.json()["data"]["change"] for hook in self.received]


class _Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            reply = b"250 ok"
            if line.upper().startswith(b"RCPT"):
                self.server.recipients.append(line.decode().strip()[8:])
                reply = self.server.recipient_reply
            elif line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(message_from_bytes(text, policy=policy.default))
            self.wfile.write(reply + b"\r\n")


class MailServer(_Loopback):
    def __init__(self):
        super().__init__(_Smtp)
        self.recipients, self.recipient_reply = [], b"250 ok"


def _add(project, things, fields):
    answer = project.call("POST", f"/projects/{project.id}/{things}", fields)
    assert answer.status == 201, answer.body
    return answer.json()


def add_rule(project, *destinations, **fields):
    return _add(project, "alert-rules", {"name": "Rule", "destination_ids": [d["id"] for d in destinations]} | fields)


def add_destination(project, address, channel="webhook", name="On call"):
    return _add(project, "alert-destinations", {"name": name, "channel": channel, "address": address})


def add_unsendable_destination(project, address):
    """Email is set up only while it is added, so a test of it opens no socket."""
    with override_settings(EMAIL=object()):
        return add_destination(project, address, "email")


def rules(project):
    return project.every(f"/projects/{project.id}/alert-rules")


def history(project):
    return project.every(f"/projects/{project.id}/alert-history")[::-1]
