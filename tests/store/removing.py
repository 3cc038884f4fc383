"""Erase, hold, export and redact, with the jobs run by hand."""

import io
import json
import zipfile

from playhead_server.config.jobs import maintain
from tests.support.erasing import ask, state


def erase(project, **subject):
    erasure = ask(project, **subject)
    maintain()
    return state(project, erasure)


def hold(project, external_id):
    [conversation] = project.conversations(external_id=external_id)
    answer = project.call("POST", f"/conversations/{conversation['id']}/holds", {"reason": "A case."})
    assert answer.status < 300, answer.body
    return conversation, answer.json()


def exported_user(project, user_id):
    answer = project.call("POST", f"/tenants/{project.tenant}/end-users/export", {"user_id": user_id})
    assert answer.status == 200, answer.body
    with zipfile.ZipFile(io.BytesIO(answer.body)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(files.pop("manifest.json")), files


def set_rules(project, **rules):
    answer = project.call("PUT", f"/projects/{project.id}/redaction", rules)
    assert answer.status == 200, answer.body
