from django.test import Client

from annotations.models import Task
from tests.support.team import Team


def test_a_tab_that_believes_it_is_someone_else_can_neither_read_nor_write(admin):
    team = Team(admin, pages=2)
    ann = team.add("ann")
    browser = Client()
    browser.force_login(admin.user)

    def statuses(believed):
        headers = {"X-Scansion-User": str(believed.user.pk)}
        dealing = browser.post(f"/api/{team.path}next/", {}, content_type="application/json", headers=headers)
        return dealing.status_code, browser.get(f"/api/{team.path}", headers=headers).status_code

    assert statuses(ann) == (401, 401)
    assert not Task.objects.exists()
    assert statuses(admin) == (200, 200)
