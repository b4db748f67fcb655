"""Where one call works, on which channel and as whom. Nothing is kept from one call to the next."""

from functools import cached_property
from pathlib import Path

from rally_lint.channel.types import Agent
from rally_lint.ops.channel import Channel, open_channel
from rally_lint.ops.client_identity import Client, client_agent
from rally_lint.ops.project import Project, open_project
from rally_lint.ops.workspace import Workspace


class Call:
    def __init__(self, workspace: Workspace, client: Client, workdir: str | None, name: str | None) -> None:
        self.workspace = workspace
        self.client = client
        self.workdir = workdir
        self.folder = workspace.folder(workdir)
        # The name that the caller gave, if any.
        self.name = name

    @cached_property
    def project(self) -> Project:
        return open_project(self.folder)

    @cached_property
    def channel(self) -> Channel:
        return open_channel(self.workspace.root)

    @cached_property
    def agent(self) -> Agent:
        """A reviewer that works in its author's worktree does not take the name that is set there."""
        return client_agent(self.workspace.root, self.channel, self.client, self.name)

    def file(self, given: str) -> Path:
        return self.workspace.file(given, self.folder)
