import gc
import signal
from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.core.servers.basehttp import get_internal_wsgi_application
from django.urls import get_resolver
from filelock import FileLock, Timeout
from waitress.server import create_server

from annotations.people.invitations import invite_first_admin
from api_base.commands import prepare_data_folder
from corpus.page_images import MOST_FETCHES
from labeling_site.addresses import host_in_links
from labeling_site.supervisor import Workers

_THREADS = 8


class Command(BaseCommand):
    help = "Run the site and its background workers until Ctrl-C. It first creates or upgrades the database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; to serve other machines, also set SCANSION_PUBLIC_URL",
        )
        parser.add_argument("--no-workers", action="store_true", help="start no workers, because they run elsewhere")

    def handle(self, *_: Any, **options: Any) -> None:
        if not (settings.STATIC_ROOT / "index.html").exists():
            raise CommandError("The front end has not been built. Run `make install`.")
        for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if stop_signal == signal.SIGINT or signal.getsignal(stop_signal) != signal.SIG_IGN:  # nohup ignores SIGHUP
                signal.signal(stop_signal, signal.default_int_handler)
        try:
            with FileLock(settings.DATA_DIR / "serve.lock", timeout=0), suppress(KeyboardInterrupt):
                self._serve(options["host"], options["port"], with_workers=not options["no_workers"])
        except Timeout:
            raise CommandError(f"{settings.DATA_DIR}: another Scansion server is using this data folder") from None

    def _serve(self, host: str, port: int, with_workers: bool) -> None:
        prepare_data_folder()
        # Wrong passwords are counted by the client's address, which a proxy gives as the last hop of this header.
        behind_a_proxy: dict[str, Any] = {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for"}}
        try:
            server = create_server(
                get_internal_wsgi_application(),
                host=host,
                port=port,
                threads=_THREADS + MOST_FETCHES,
                max_request_body_size=settings.MAX_UPLOAD_BYTES,
                **(behind_a_proxy if settings.PUBLIC_URL else {}),
            )
        except (OSError, ValueError, OverflowError) as error:
            raise CommandError(f"{host}:{port}: cannot listen here ({error}). Choose another --port.") from error
        address = settings.PUBLIC_URL
        if not address:
            settings.ALLOWED_HOSTS.append(host_in_links(host))  # so that the site answers to the link that it prints
            address = f"http://{host_in_links(host)}:{getattr(server, 'effective_port', port)}"
        self.stdout.write(f"Scansion is at {address}/ with its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        if token := invite_first_admin():
            self.stdout.write(f"Create the admin with this one-time link:\n\n    {address}/join/{token}\n")
        self.stdout.flush()
        get_resolver().url_patterns  # noqa: B018 - imports every view before the freeze
        gc.freeze()  # so that the garbage collector does not keep scanning the imported modules
        with Workers() if with_workers else nullcontext():
            server.run()
