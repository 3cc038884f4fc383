from django.contrib.sessions.models import Session
from django.test import Client

from playhead_server.tenancy.models import User


def is_let_in(cookie):
    return Client().get("/api/v1/projects", headers={"Cookie": f"playhead_session={cookie}"}).status_code == 200


def test_what_the_database_holds_of_a_session_does_not_log_in_and_goes_with_logging_out(project):
    others = list(Session.objects.values_list("session_key", flat=True))
    browser = Client()
    browser.force_login(User.objects.get(email=project.email))
    cookie = browser.cookies["playhead_session"].value
    [row] = Session.objects.exclude(session_key__in=others)

    assert (is_let_in(cookie), is_let_in(row.session_key)) == (True, False)
    browser.delete("/api/v1/session", headers={"X-CSRFToken": browser.get("/api/v1/session").json()["csrf_token"]})
    assert not is_let_in(cookie)
    assert not Session.objects.filter(session_key=row.session_key).exists()
