"""A bad network between a client and a real server, on loopback."""

import select
import socket
import threading
import time
from contextlib import suppress

from tests.servers import HOST, PASSWORD


class Proxy:
    def __init__(self, server):
        self._server_port = server.port
        self._listener = socket.create_server((HOST, 0))
        self.url = f"redis://rally:{PASSWORD}@{HOST}:{self._listener.getsockname()[1]}"
        self.connections = 0
        self.requests = []
        # While it is set, what clients send goes nowhere.
        self.is_stalled = False
        self.delay = 0
        # The replies to so many requests of one operation are dropped, with their connections.
        self.drops_left = 0
        self._dropped = b""
        threading.Thread(target=self._accept, daemon=True).start()

    def drop_replies(self, operation, times=1):
        self._dropped, self.drops_left = f'"operation":"{operation}"'.encode(), times

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self.connections += 1
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _relay(self, client):
        request = b""
        with suppress(OSError), client, socket.create_connection((HOST, self._server_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                source = select.select([client, server], [], [])[0][0]
                chunk = source.recv(65536)
                if not chunk:
                    return
                if source is client:
                    request += chunk
                    if not self.is_stalled:
                        server.sendall(chunk)
                    continue
                if self.drops_left and self._dropped in request:
                    self.drops_left -= 1
                    return
                self.requests.append(request)
                request = b""
                time.sleep(self.delay)
                client.sendall(chunk)
