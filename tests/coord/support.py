import json

CHANNEL = ".build-loop/channel"
PACKET = ["--interface-contract", "centimetres", "--integration-checkpoint", "tests pass", "--criteria", "No guessing"]


class Agent:
    def __init__(self, place, tool, session=None):
        self.place = place
        self.flags = ["--tool", tool, "--session-id", session or f"{tool}-1"]

    def run(self, *arguments, **options):
        return self.place.run("coord", *arguments, *self.flags, **options)

    def __call__(self, *arguments, exits=0, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.returncode == exits, done.stdout + done.stderr
        return json.loads(done.stdout)

    @property
    def state(self):
        return self("status")["status"]


def record(revision, kind="phase", **payload):
    return json.dumps({"ts": 1.0, "kind": kind, "tool": "other", "payload": payload, "revision": revision}) + "\n"


def fact(revision, kind, **payload):
    about = {
        "schema": "agent-rally.fact.v1",
        "event_id": f"blf_{revision}",
        "created_at": "2026-05-04T10:00:00Z",
        "kind": "artifact",
    }
    return json.dumps(about | {"tool": "other", "bl_kind": kind, "bl_payload": payload, "bl_revision": revision}) + "\n"


def records(place):
    return [json.loads(line) for line in place.read(f"{CHANNEL}/changes.jsonl").splitlines()]
