from urllib.parse import urlsplit


def search(project, **body):
    """Every page of it."""
    path, results = f"/projects/{project.id}/conversations/search", []
    while True:
        answer = project.call("POST", path, body)
        assert answer.status == 200, answer.body
        results += answer.json()["results"]
        if answer.json()["next"] is None:
            return results
        link = urlsplit(answer.json()["next"])
        path = f"{link.path}?{link.query}"


def names(conversations):
    return [conversation["external_id"] for conversation in conversations]
