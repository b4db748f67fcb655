"""One editing session with the language server."""

import json
import subprocess
import threading


class Editor:
    def __init__(self, server):
        self.server = server

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def wait_for(self, is_wanted):
        while True:
            headers = dict(line.split(b": ") for line in iter(self.server.stdout.readline, b"\r\n"))
            message = json.loads(self.server.stdout.read(int(headers[b"Content-Length"])))
            if is_wanted(message):
                return message

    def ask(self, method, params):
        self.send(method, params, id=method)
        return self.wait_for(lambda message: message.get("id") == method)["result"]


def record_session(box, path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([box.program, "lsp", "--stdio"], cwd=box.root, env=box.environment, **pipes) as server:
        # A server that never answers must fail the test, and not hang it.
        deadline = threading.Timer(120, server.kill)
        deadline.start()
        try:
            _record_answers(box, Editor(server), path)
            box.record_value("exit", {"status": server.wait()})
        finally:
            deadline.cancel()
            server.kill()


def _record_answers(box, editor, path):
    uri = (box.root / path).as_uri()
    started = editor.ask("initialize", {"processId": None, "rootUri": box.root.as_uri(), "capabilities": {}})
    box.record_value("initialize", started, match="lines")
    editor.send("initialized", {})
    opened = {"uri": uri, "languageId": "markdown", "version": 1, "text": box.read(path)}
    editor.send("textDocument/didOpen", {"textDocument": opened})
    published = editor.wait_for(lambda message: message.get("params", {}).get("uri") == uri)["params"]
    box.record_value("diagnostics", published)
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 16, "character": 0}}
    questions = {
        "codeAction": {"range": whole, "context": {"diagnostics": published["diagnostics"]}},
        "completion": {"position": {"line": 16, "character": 12}},
        "hover": {"position": {"line": 15, "character": 4}},
        "inlayHint": {"range": whole},
        "documentSymbol": {},
        "documentLink": {},
    }
    for name, params in questions.items():
        answer = editor.ask(f"textDocument/{name}", {"textDocument": {"uri": uri}, **params})
        box.record_value(name, {"result": answer}, match="lines")
    editor.ask("shutdown", None)
    editor.send("exit", None)
