"""A loopback server whose pages come from a function, and never change."""

import gzip
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme


@contextmanager
def serving(
    page_at: Callable[[str], bytes | None], authority: trustme.CA | None = None
) -> Iterator[str]:
    """Gives the server's address. With an authority, it speaks TLS and gzips its pages."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):  # the crawler may be killed
                super().handle()

        def do_GET(self) -> None:
            page = page_at(self.path)
            is_known = "If-None-Match" in self.headers
            body = b"" if page is None or is_known else page
            self.send_response(404 if page is None else 304 if is_known else 200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            if authority and body:
                body = gzip.compress(body, 6)
                self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", '"only"')
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if authority:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert("127.0.0.1").configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"{'https' if authority else 'http'}://127.0.0.1:{server.server_port}"
        server.shutdown()
