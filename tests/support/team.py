"""Members, invitations and the audit log, through the API."""


def invite(project, email, **place):
    answer = project.call("POST", f"/tenants/{project.tenant}/invitations", {"email": email, **place})
    assert answer.status == 201, answer.body
    return answer.json()


def members(project):
    return {member["email"]: member for member in project.every(f"/tenants/{project.tenant}/members")}


def audit(project, **filters):
    """The oldest first."""
    return project.every(f"/tenants/{project.tenant}/audit", **filters)[::-1]
