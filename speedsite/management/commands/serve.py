from argparse import ArgumentParser
from socket import socket
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from speedsite import environment, schema, set_up, static_files
from speedsite.server import listening, supervisor


class Command(BaseCommand):
    help = "Migrates, then serves the pages, static files and sockets, and runs the cleanup."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, help="8000, unless PORT is set")
        parser.add_argument("--workers", type=int, default=1, help="more than one needs REDIS_URL")

    def handle(self, *args: Any, host: str, port: int | None, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        if workers > 1 and not settings.REDIS_URL:
            raise CommandError(
                "--workers above 1 needs Redis, which puts the moves of several processes in one order."
                " Set REDIS_URL, or run one worker."
            )
        set_up.check_files()
        listener = listening.listen(host, environment.whole_number("PORT", 8000, 0, 65535) if port is None else port)
        schema.migrate()
        with set_up.hold_database(not settings.REDIS_URL, set_up.ANOTHER_SERVER):
            self._serve(listener, workers)

    def _serve(self, listener: socket, workers: int) -> None:
        set_up.check_other_servers()
        set_up.keep_secret_key()
        if settings.REDIS_URL:
            set_up.check_redis()
        set_up.choose_address_key()
        static_files.collect()
        connection.close()
        if connection.vendor == "postgresql":
            connection.close_pool()  # type: ignore[attr-defined]
        here, *nearby = listening.addresses(listener)
        self.stdout.write(f"Speed is at {here}")
        if settings.SPEED_PUBLIC_URL:
            self.stdout.write(f"Its public address is {settings.SPEED_PUBLIC_URL}/")
        elif nearby:
            self.stdout.write(f"On a phone on the same network, open {nearby[0]}")
        self.stdout.flush()
        if not supervisor.supervise(listener, workers, settings.SPEED_STOP_SECONDS):
            raise CommandError("A worker had to be killed. No acknowledged move is lost.")
