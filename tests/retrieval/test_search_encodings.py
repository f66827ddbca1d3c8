"""Queries and lexicons that are not UTF-8."""

from jobs.models import Job
from tests.support.searching import POEMS, Jury, add_poems
from tests.support.team import run_jobs
from tests.support.world import upload


def test_queries_and_lexicons_may_name_their_encoding(admin):
    add_poems("odes", [POEMS["grief"]])
    jury = Jury(admin)
    reply = jury.send("queries/?encoding=windows-1250", "miłość".encode("cp1250"))
    assert reply["notes"][0].startswith("Read as windows-1250: the file. If “miłość”")

    lexicon = upload(admin, "uploads/", "l.csv", "miłość,joy,1\nmróz,fear,1\n".encode("cp1250"))
    route = f"collections/{jury.project.collections.get().pk}/search/aids/"
    job = admin.post(route, kind="lexicon", upload=lexicon, encoding="windows-1250", dry_run=True)
    run_jobs()
    assert "Read as windows-1250: l.csv. If “miłość" in Job.objects.get(pk=job["id"]).message
