"""Serves the desk with Waitress."""

import logging
import socket

from waitress.server import create_server

from ingest.errors import IngestError, UsageError
from ingest.web.app import LARGEST_REQUEST, create_app
from ingest.web.server_state import ServerState
from ingest.web.settings import Settings
from ingest.workspace import Workspace

THREADS = 12


class Server:
    """Binds its port when it is made, so that its address is known before `run`."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.state = ServerState(workspace, settings)
        if not settings.is_local and not self.state.accounts.listed():
            raise UsageError(
                "Serving beyond this computer needs accounts. Add one: vivo-ingest account NAME --role administrator"
            )
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        try:
            listener = socket.create_server((settings.host, settings.port), family=family)
        except OSError as error:
            raise IngestError(
                f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}. Try another --port."
            ) from error
        host = f"[{settings.host}]" if family == socket.AF_INET6 else settings.host
        self.url = settings.url or f"http://{host}:{listener.getsockname()[1]}"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress = create_server(
            create_app(self.state),
            sockets=[listener],
            threads=THREADS,
            ident="vivo-ingest",
            max_request_body_size=10 * LARGEST_REQUEST,
            clear_untrusted_proxy_headers=False,  # `access.guard` needs to see them
        )

    @property
    def entrance(self) -> str:
        """The address to open. Without accounts it holds the key."""
        return f"{self.url.rstrip('/')}/?key={self.state.key}" if self.state.opens_by_key else self.url

    def run(self) -> None:
        """Returns on Ctrl-C."""
        self._waitress.run()

    def close(self) -> None:
        """Waits for any apply to finish, and for the pending files to be rewritten."""
        self.state.close()
