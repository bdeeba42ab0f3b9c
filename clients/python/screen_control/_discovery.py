"""Finds a server and its token, from the caller's arguments, the environment and the data folder, in that order."""

import json
import os
import re
import sys
from pathlib import Path

from ._errors import ScreenControlError, invalid_argument
from ._http import START_IT, Endpoint, Request, exchange, read_body
from ._lock import server_holds

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8745
_ADDRESS = re.compile(r"https?://(\[[0-9a-f:.]+\]|[\w.-]+)(:\d{1,5})?(/[!-~]*)?", re.IGNORECASE)


def _default_folder() -> Path:
    platform: str = sys.platform
    if platform == "win32":
        return Path.home() / ".screen-control"
    if platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "screen-control"
    return Path.home() / ".local" / "share" / "screen-control"


def _address(host: str | None, port: int | None) -> str:
    name = f"[{host.strip('[]')}]" if host and host.count(":") > 1 else host or DEFAULT_HOST
    return f"http://{name}:{port or DEFAULT_PORT}"


def _checked_url(url: str) -> str:
    if not _ADDRESS.fullmatch(url):
        raise invalid_argument("url", f"{url!r} is not an address such as {_address(None, None)}")
    return url.rstrip("/")


def _checked_token(token: str) -> str:
    # A key that was meant to limit the caller and came out blank must not become the session token.
    if not token:
        raise invalid_argument("api_key", "is empty. Leave it out to use the session token.")
    if not (token.isascii() and token.isprintable()):
        raise invalid_argument("api_key", "holds characters that no key or token has")
    return token


class Discovery:
    def __init__(
        self, host: str | None, port: int | None, url: str | None, token: str | None, data_dir: str | Path | None
    ) -> None:
        if not url and (host or port):
            url = _address(host, port)
        if not url and not data_dir:
            url = os.environ.get("SCREEN_CONTROL_URL")
        if token is None:
            token = os.environ.get("SCREEN_CONTROL_TOKEN") or None
        chosen = data_dir or os.environ.get("SCREEN_CONTROL_DATA_DIR")

        self.given_token = None if token is None else _checked_token(token.strip().lstrip("\ufeff"))
        self._given_url = _checked_url(url.strip()) if url else None
        self._folder = Path(chosen).expanduser().absolute() if chosen else _default_folder()
        # A chosen folder names one server, so no other is tried in its place.
        self._last_resort = _address(None, None) if self.given_token and not chosen else None

    def url(self) -> str:
        url = self._given_url or self._announced_url() or self._last_resort
        if url:
            return url
        if self._folder.parent.name == "sandboxes":
            why = "`screen-control sandbox list` says why. One that is not listed has been removed."
            message = f"The sandbox {self._folder.name} is not running."
            raise ScreenControlError(message, "SERVER_UNREACHABLE", None, why)
        message = f"No server is running for the data folder {self._folder}."
        raise ScreenControlError(message, "SERVER_UNREACHABLE", None, START_IT)

    def endpoint(self, timeout: float | None) -> Endpoint:
        """The token file goes only to the address that came with it. Any other server is asked for its own."""
        url = self.url()
        token = self.given_token or (self._read(".token") if url == self._announced_url() else None)
        if token:
            return Endpoint(url, token)
        with exchange(Endpoint(url, ""), Request("GET", "/token", {}, timeout, timeout), {}) as response:
            return Endpoint(url, read_body(response)["token"])

    def _announced_url(self) -> str | None:
        """The file of a dead server does not count, as another program may have its port by now."""
        if not server_holds(self._folder):
            return None
        try:
            return str(json.loads(self._read("runtime.json"))["url"])
        except (ValueError, KeyError, TypeError):
            return None

    def _read(self, name: str) -> str:
        try:
            return (self._folder / name).read_text(encoding="utf-8-sig").strip()
        except FileNotFoundError:
            return ""
