"""An operator in a browser, for tests that run the service in their own process."""

import json
import uuid

from django.test import Client

from playhead_server.operators.actions import add_operator


class Operator:
    """Who belongs to no tenant."""

    def __init__(self):
        self.user = add_operator(f"{uuid.uuid4().hex[:8]}@operators.example", None)
        self.client = Client(enforce_csrf_checks=True)
        self.client.force_login(self.user)
        self._headers = {"x_csrftoken": self.client.get("/api/v1/session").json()["csrf_token"]}

    def call(self, method, path, body=None):
        address = path if path.startswith("/api/") else f"/api/v1{path}"
        return self.client.generic(method, address, json.dumps(body), "application/json", headers=self._headers)

    def set_quotas(self, project, **quotas):
        answer = self.call("PATCH", f"/operator/tenants/{project.tenant}/quotas", quotas)
        assert answer.status_code == 200, answer.content
        return answer.json()

    def tenants(self):
        found, address = {}, "/operator/tenants?limit=500"
        while address:
            page = self.call("GET", address).json()
            found |= {tenant["id"]: tenant for tenant in page["results"]}
            address = page["next"] and page["next"].partition("/api/v1")[2]
        return found
