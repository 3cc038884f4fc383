"""Someone's browser, their authenticator app, and a real OpenID Connect provider on loopback."""

import base64
import hmac
import itertools
import json
import threading
import time
import uuid
from urllib.parse import parse_qsl, urlsplit

import oidc_provider_mock
import requests
from django.test.client import Client, ClientHandler
from flask import request
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.support.stack import PASSWORD

_addresses = (f"127.2.{n // 250}.{n % 250 + 1}" for n in itertools.count())
# Shared, since each one looks through all the static files as it starts.
_handler = ClientHandler(enforce_csrf_checks=True)


def new_email():
    return f"{uuid.uuid4().hex[:8]}@example.com"


def totp_code(secret, periods_ahead=0):
    """RFC 6238, written out so that the server is not checked against itself."""
    counter = int(time.time()) // 30 + periods_ahead
    digest = hmac.digest(base64.b32decode(secret), counter.to_bytes(8), "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"


class Visitor:
    """A browser with an address of its own, for tests that run the service in their own process."""

    def __init__(self):
        self.client = Client(REMOTE_ADDR=next(_addresses))
        self.client.handler = _handler

    def get(self, path):
        return self.client.get(f"/api/v1{path}")

    @property
    def email(self):
        return self.get("/session").json()["email"]

    def call(self, method, path, headers=None, **body):
        headers = {"x_csrftoken": self.get("/session").json()["csrf_token"], **(headers or {})}
        return self.client.generic(method, f"/api/v1{path}", json.dumps(body), "application/json", headers=headers)

    def log_in(self, email, password=PASSWORD, **code):
        return self.call("POST", "/session", email=email, password=password, **code)

    def enrol(self):
        """Returns the app's secret and the recovery codes."""
        secret = self.call("POST", "/account/totp", current_password=PASSWORD).json()["secret"]
        return secret, self.call("POST", "/account/totp/confirm", code=totp_code(secret)).json()["recovery_codes"]


def logged_in(email, password=PASSWORD):
    visitor = Visitor()
    assert visitor.log_in(email, password).json()["email"] == email
    return visitor


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class Provider:
    """`edits` maps a path to a function that changes the JSON which is answered there."""

    def __init__(self):
        self.edits, self.token_requests, self.issued = {}, [], []
        app = oidc_provider_mock.app(require_client_registration=True, require_nonce=True)
        app.after_request(self._watch)
        self._server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_Quiet)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._http = requests.Session()
        self._http.trust_env = False

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.close()
        self._server.shutdown()
        self._server.server_close()

    def _watch(self, response):
        if request.path == "/oauth2/token":
            self.token_requests.append(request.form.to_dict())
            self.issued.append(response.json)
        if edit := self.edits.get(request.path):
            response.set_data(json.dumps(edit(response.json)))
        return response

    def settings_for(self, public_url):
        """Registers a client."""
        wanted = {
            "redirect_uris": [f"{public_url}/login/oidc/callback"],
            "token_endpoint_auth_method": "client_secret_post",
        }
        client = self._http.post(f"{self.url}/oauth2/clients", json=wanted).json()
        return {
            "PLAYHEAD_PUBLIC_URL": public_url,
            "PLAYHEAD_OIDC_ISSUER": self.url,
            "PLAYHEAD_OIDC_CLIENT_ID": client["client_id"],
            "PLAYHEAD_OIDC_CLIENT_SECRET": client["client_secret"],
        }

    def know(self, subject, **claims):
        self._http.put(f"{self.url}/users/{subject}", json=claims).raise_for_status()

    def authorize(self, address, **form):
        """The path and query at which it sends the browser back."""
        assert address.startswith(f"{self.url}/"), address
        back = urlsplit(self._http.post(address, form, allow_redirects=False).headers["Location"])
        return back.path, dict(parse_qsl(back.query))
