import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from ._client import ScreenControl
from ._errors import ScreenControlError
from ._sandbox_command import SandboxCommand, flag
from ._types import Reply


def _own_path(path: str | Path) -> str:
    """So that a colon in it is not taken to follow a sandbox's name. A closing slash, which means a folder, stays."""
    return os.path.join(".", path) if path else ""


class Sandbox(ScreenControl):
    """A client of a desktop that is shut off from your files. It lasts until it is removed, as a `with` block does."""

    def __init__(self, name: str, command: SandboxCommand) -> None:
        """Use `create` or `connect`."""
        reached = command.run("connect", name)
        super().__init__(api_key=reached["token"], data_dir=reached["folder"])
        self.name = name
        self.url: str = reached["url"]
        """Of its web page, where a person can watch and take over."""
        self._command = command

    @classmethod
    def create(
        cls,
        name: str | None = None,
        *,
        size: str | None = None,
        ttl: str | None = None,
        share: str | Path | Sequence[str | Path] = (),
        network: bool = True,
        kube: str | bool | None = None,
        data_dir: str | Path | None = None,
        command: Sequence[str] | None = None,
    ) -> "Sandbox":
        """`size` is as in "1280x720", and `ttl` as in "30m". `kube` is a context, or True for the current one."""
        name = f"sandbox-{secrets.token_hex(4)}" if name is None else name
        flags = [*flag("size", size), *flag("ttl", ttl), *flag("no-network", not network)]
        for folder in [share] if isinstance(share, str | Path) else share:
            flags += flag("share", folder)
        sandboxes = SandboxCommand(kube, data_dir, command)
        sandboxes.run("create", name, flags=flags)
        return cls(name, sandboxes)

    @classmethod
    def connect(
        cls,
        name: str,
        *,
        kube: str | bool | None = None,
        data_dir: str | Path | None = None,
        command: Sequence[str] | None = None,
    ) -> "Sandbox":
        """To one that is running."""
        return cls(name, SandboxCommand(kube, data_dir, command))

    @staticmethod
    def list(
        *, kube: str | bool | None = None, data_dir: str | Path | None = None, command: Sequence[str] | None = None
    ) -> list[Reply]:
        return list(SandboxCommand(kube, data_dir, command).run("list")["sandboxes"])

    def copy_in(self, source: str | Path, target: str = "") -> Reply:
        """Copies a file or folder of this machine to a path within its home."""
        return self._command.run("cp", _own_path(source), f"{self.name}:{target}")

    def copy_out(self, source: str, target: str | Path = ".") -> Reply:
        return self._command.run("cp", f"{self.name}:{source}", _own_path(target))

    def reset(self) -> None:
        """Starts it afresh, with an empty home."""
        self.url = self._command.run("reset", self.name)["url"]

    def remove(self) -> None:
        """Ends it, and deletes its files. One that has already gone is no error."""
        try:
            self._command.run("remove", self.name)
        except ScreenControlError as error:
            if error.code != "NOT_FOUND":
                raise

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.remove()
