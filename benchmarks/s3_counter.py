"""Counting requests to S3, by standing between a client and the server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlsplit

KINDS = ("GET", "HEAD", "LIST", "PUT", "COPY", "POST", "DELETE")
"""A POST starts or ends an upload in parts, or deletes up to 1,000 files."""


class Request(NamedTuple):
    kind: str
    path: str
    uploaded: int
    """In bytes."""


@contextmanager
def counting(endpoint: str) -> Iterator[tuple[str, list[Request]]]:
    """Gives an address to use in place of a plain HTTP `endpoint`, and the requests that it has passed on."""
    requests: list[Request] = []

    class Relay(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def relay(self) -> None:
            body, url = self.rfile.read(int(self.headers.get("Content-Length", 0))), urlsplit(self.path)
            is_copy, is_list = "x-amz-copy-source" in self.headers, "list-type" in url.query
            requests.append(
                Request("COPY" if is_copy else "LIST" if is_list else self.command, url.path, len(body))
            )
            del self.headers["Expect"]  # That has been answered. `Host` stays, because it is signed.
            with closing(HTTPConnection(urlsplit(endpoint).netloc)) as server:
                server.request(self.command, self.path, body, dict(self.headers))
                answer = server.getresponse()
                content = answer.read()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                if name.lower() not in ("transfer-encoding", "connection"):
                    self.send_header(name, value)
            if answer.getheader("Content-Length") is None:
                self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    class Server(ThreadingHTTPServer):
        request_queue_size = 64  # A commit connects from many threads at once.

    with Server(("127.0.0.1", 0), Relay) as relay:
        Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{relay.server_port}", requests
        finally:
            relay.shutdown()
