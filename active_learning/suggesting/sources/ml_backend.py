"""A server that speaks Label Studio's ML-backend protocol."""

from collections.abc import Sequence
from functools import partial

from rest_framework import serializers

from active_learning.models import Suggester
from active_learning.suggesting.labelling_task import labelling_task
from active_learning.suggesting.servers import ML_BACKEND, server_named, server_names
from active_learning.suggesting.sources.base import Reader, Report, Source
from corpus.models import Page
from formats.annotated.documents import Document
from jobs.waiting import wait_for
from suggesters.base import PredictedPage
from suggesters.ml_backend import MlBackend


class ServerSettings(serializers.Serializer):
    server = serializers.CharField(max_length=80)


class MlBackendServer(Source):
    name = "ml_backend"
    title = "Label Studio ML backend"
    settings_form = ServerSettings
    choice_setting = "server"

    def choices(self) -> list[str]:
        return server_names(ML_BACKEND)

    def why_not_offered(self) -> str:
        return "" if self.choices() else "The site's setting SCANSION_SUGGESTER_SERVERS names no such server."

    def reader(self, suggester: Suggester, report: Report) -> Reader:
        server = server_named(suggester.settings["server"], ML_BACKEND)
        backend = MlBackend(server, labelling_task(suggester.project))

        def read(_: Sequence[Page], documents: Sequence[Document]) -> list[PredictedPage]:
            return wait_for(partial(backend.predict, documents), partial(report, f"Waiting for {server.name}"))

        return read
