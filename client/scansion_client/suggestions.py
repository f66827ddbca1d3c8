"""Sending a model's predictions to a project, as a suggester that reads them from a file."""

from dataclasses import replace
from functools import partial

from scansion_client.connection import Connection, Row
from scansion_client.jobs import Job, JobStatus, refused_files
from scansion_client.uploads import Files, upload


def push(connection: Connection, project_path: str, name: str, files: Files, settings: Row) -> Job:
    route = f"{project_path}/suggesters"
    namesakes = [each for each in connection.get(f"{route}/")["suggesters"] if each["name"] == name]
    if any(each["source"] != "file" for each in namesakes):
        raise ValueError(f"The project has another kind of suggester called {name!r}. Choose another name.")
    body = {"settings": settings, "upload": upload(connection, files, f"{route}/uploads")}
    if namesakes:
        suggester = connection.request("PATCH", f"{route}/{namesakes[0]['id']}/", body)
    else:
        suggester = connection.post(f"{route}/", body | {"source": "file", "name": name})
    job_id = suggester["job"]["id"] if suggester["job"] else None
    return Job(connection, "Placing suggestions", partial(_status, connection, f"{route}/{suggester['id']}/"), job_id)


def _status(connection: Connection, path: str) -> JobStatus:
    """The job is read through its suggester, since only a site admin may read it by its id."""
    status = JobStatus.of(connection.get(f"{path}reading/")["job"])
    if status.state not in ("done", "failed"):
        return status
    suggester = connection.get(path)
    report = suggester["report"]
    if not report or (status.state == "failed" and report["pages"]):  # it is that of an earlier push
        return status
    warnings = list(report["notes"])
    if unmapped := [each["name"] for each in suggester["labels"] if each["label"] is None]:
        warnings.append(f"These stand for none of the project's labels, so they are not shown: {', '.join(unmapped)}.")
    return replace(status, failed=refused_files(report), notes=report["notes"], warnings=warnings)
