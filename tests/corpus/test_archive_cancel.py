import threading

import pytest
from django.db import connection

from corpus.actions import collection_named
from jobs.models import Job, JobState, Queue
from jobs.running import drain
from tests.support import files
from tests.support.services import wait_until


def work():
    drain(Queue.IMPORTS)
    connection.close()


@pytest.mark.parametrize("path", ["/metadata/odes", "/download/odes/odes_djvu.xml"])
def test_a_job_can_be_cancelled_while_the_archive_hangs(archive, admin, path):
    archive.add_item("odes", files.djvu("one"))
    archive.hanging.add(path)
    job = admin.post(f"collections/{collection_named('Books').pk}/imports/", archive_items=["odes"])["job"]["id"]
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    wait_until(lambda: path in archive.paths(), "the Archive is asked")
    admin.post(f"jobs/{job}/cancel/")
    wait_until(lambda: not worker.is_alive() or archive.paths().count(path) > 1, "the job ends, or asks again")
    assert Job.objects.get(pk=job).state == JobState.CANCELLED
