"""A mock model that plays scripts, and keeps what it was sent."""

import json
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import urlsplit

from tests.hosts.wire_formats import FORMATS


class Conversation:
    """One agent's side of a run. `prompt` tells its requests from those of other agents.

    The script is a generator. Its first `yield` gets the opening request. Each later one gives a reply, and gets the
    text that is new in the next request: just what the host has told the model in between.
    """

    def __init__(self, prompt, script):
        self.prompt = prompt
        self.is_over = False
        # What the model was told after the script had ended, as by a stop that is blocked again.
        self.afterwards = []
        self._script = script
        self._seen = Counter()
        next(script)

    def reply_to(self, request):
        texts = Counter(_texts_in(request))
        news = "\n".join((texts - self._seen).elements())
        self._seen = texts
        if self.is_over:
            self.afterwards.append(news)
        try:
            return self._script.send(news)
        except StopIteration:
            self.is_over = True
            return "Done."


def _texts_in(data):
    """Without the descriptions of tools."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        yield from _texts_in([value for key, value in data.items() if key != "tools"])
    elif isinstance(data, list):
        for part in data:
            yield from _texts_in(part)


def _offers_tools(request):
    """Codex lists them in an item of the input."""
    return any(part.get("tools") for part in (request, *request.get("input", ())))


class Model:
    def __init__(self, conversations):
        self._conversations = conversations
        self._numbers = count()
        self._lock = threading.Lock()
        self._errors = []

    @contextmanager
    def serving(self, listener):
        server = ThreadingHTTPServer(listener.getsockname(), _Handler, bind_and_activate=False)
        server.socket.close()
        server.socket = listener
        server.model = self
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            yield
        finally:
            server.shutdown()
            thread.join()
        if self._errors:
            raise self._errors[0]

    def answer(self, wire_format, request):
        with self._lock:
            try:
                reply = self._reply(wire_format, request)
            except Exception as error:
                # A host would retry a failed request for minutes. So the run ends first, and then the test fails.
                self._errors.append(error)
                reply = "The script has failed."
            return "".join(wire_format.events(reply, next(self._numbers)))

    def _reply(self, wire_format, request):
        if not _offers_tools(request):
            return "A side job, such as a title."
        said = "\n".join(wire_format.user_texts(request))
        for conversation in self._conversations:
            if conversation.prompt in said:
                return conversation.reply_to(request)
        raise LookupError(f"No script has the prompt of this request: {said[-2000:]}")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = urlsplit(self.path).path
        wire_format = next((one for one in FORMATS if path.endswith(one.path)), None)
        if wire_format is None:
            self.send_error(404)
            return
        events = self.server.model.answer(wire_format, json.loads(body)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(events)))
        self.end_headers()
        self.wfile.write(events)

    def log_message(self, *_):
        pass
