"""A bare client, for what a test library would hide: processes, and time."""

import json


class Connection:
    def __init__(self, process):
        self.process = process

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def request(self, method, params):
        self.send(method, params, id=1)
        return self.receive()

    def start(self, editor=None):
        self.request("initialize", {"processId": editor, "capabilities": {}})
        self.send("initialized", {})
