"""A site, and the way to its collections and projects."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from scansion_client import columns
from scansion_client.collection import Collection
from scansion_client.connection import Connection, site_address
from scansion_client.errors import Refused
from scansion_client.frames import frame
from scansion_client.jobs import Job, any_job
from scansion_client.lookup import as_list, find
from scansion_client.project import Project
from scansion_client.uploads import FilePath


class Site:
    """A Scansion site, as the owner of a token sees it.

    `url` and `token` default to the environment's SCANSION_SITE and SCANSION_TOKEN. A request that is safe to repeat is
    tried `retries` more times. `timeout` is how many seconds the site may stay silent. `progress` shows bars.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        retries: int = 5,
        timeout: float = 300,
        progress: bool = True,
    ) -> None:
        url = url or os.environ.get("SCANSION_SITE")
        if not url:
            raise ValueError("Give the site's address, or set SCANSION_SITE.")
        self.url = site_address(url)
        self._connection = Connection(self.url, token or _stored_token(self.url), retries, timeout, progress)
        self.username: str = self._connection.get("session/")["user"]["username"]

    def __repr__(self) -> str:
        return f"<Site {self.url}, as {self.username}>"

    def collections(self) -> pd.DataFrame:
        return frame(self.get("collections/"), columns.COLLECTIONS)

    def collection(self, name: str | int) -> Collection:
        """Open a collection, by its name or its id."""
        return Collection(self._connection, find(self.get("collections/"), name, "collection"))

    def create_collection(self, name: str) -> Collection:
        """Make a collection, or open the one that has this name."""
        return Collection(self._connection, self._connection.post("collections/", {"name": name}, repeatable=True))

    def projects(self) -> pd.DataFrame:
        return frame(self.get("projects/"), columns.PROJECTS)[list(columns.PROJECTS)]

    def project(self, name: str | int) -> Project:
        """Open a project, by its name or its id."""
        return Project(self._connection, find(self.get("projects/"), name, "project"))

    def create_project(
        self,
        name: str,
        template: str,
        *,
        collections: Collection | str | Iterable[Collection | str] = (),
        labels: Iterable[str] = (),
        **settings: Any,
    ) -> Project:
        """Make a project. Its `template`, such as genres or spans, sets the kind of task and the first labels.

        `labels` are added to those. The `settings` are those of the API, such as `overlap_share` and `instructions`.
        """
        ids = [(each if isinstance(each, Collection) else self.collection(each)).id for each in as_list(collections)]
        body = {"name": name, "template": template, "collections": ids}
        project = Project(self._connection, self._connection.post("projects/", body | settings))
        try:
            project.add_labels(labels)
        except Refused as refusal:
            advice = f"The project was made. Open it with site.project({project.name!r}), and use add_labels."
            raise Refused(f"{refusal} {advice}", refusal.status) from None
        return project

    def job(self, job_id: int) -> Job:
        """Any job, by its id. This is for site admins."""
        return any_job(self._connection, job_id).refresh()

    def get(self, route: str, /, **query: Any) -> Any:
        """Read any route of the API that gives JSON, such as "projects/1/progress/"."""
        return self._connection.get(route, **query)

    def request(self, method: str, route: str, /, **body: Any) -> Any:
        """Send a change to any route of the API. It is never sent twice."""
        return self._connection.request(method.upper(), route, body or None)

    def download(self, route: str, path: FilePath, /, **query: Any) -> Path:
        """Save any file of the API, such as "projects/1/export/conll.zip". Nothing is written until all has come."""
        target = Path(path).expanduser()
        target.write_bytes(self._connection.send("GET", route, query=query))
        return target


def _stored_token(url: str) -> str:
    """SCANSION_TOKEN belongs to SCANSION_SITE, and is sent to no other."""
    token = os.environ.get("SCANSION_TOKEN")
    if not token:
        raise ValueError("Give a token, or set SCANSION_TOKEN. You can make one on your account page.")
    its_site = os.environ.get("SCANSION_SITE")
    if not its_site or site_address(its_site) != url:
        raise ValueError(f"SCANSION_TOKEN is used only for the site in SCANSION_SITE. Give a token for {url}.")
    return token
