from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, cast, overload
from urllib.parse import quote

from ._connection import Connection
from ._types import ActReply, LookReply, Region, Reply


class Model(Protocol):
    """The vendors' own libraries give their calls as pydantic models."""

    def model_dump(self, *, exclude_none: bool) -> Reply: ...


Block = Mapping[str, object] | Model
Values = Mapping[str, str | float | bool]


def _as_mapping(block: Block) -> Mapping[str, object]:
    return block if isinstance(block, Mapping) else block.model_dump(exclude_none=True)


class Agent(Connection):
    def look(
        self,
        *,
        hwnd: int | None = None,
        title: str | None = None,
        screen: bool | None = None,
        region: Region | None = None,
        find: str | None = None,
        boxes: bool | None = None,
        image: bool | None = None,
        marks: bool | None = None,
        max_elements: int | None = None,
    ) -> LookReply:
        """Describes a window, by default the focused one, as elements with refs. Its `text` is for a model to read."""
        where = {"hwnd": hwnd, "title": title, "screen": screen, "region": region, "find": find}
        how = {"boxes": boxes, "image": image, "marks": marks, "max_elements": max_elements}
        return cast(LookReply, self._post("/api/look", **where, **how))

    def act(
        self,
        steps: Sequence[Mapping[str, object]] | None = None,
        *,
        routine: str | Mapping[str, object] | None = None,
        with_: Values | None = None,
        hwnd: int | None = None,
        title: str | None = None,
        reply: Literal["changes", "image", "none"] = "changes",
        background: bool = False,
    ) -> ActReply:
        """Runs steps, or a routine with values for its blanks, as one unit. An `ActError` says how far it got."""
        what = {"steps": steps, "routine": routine, "with": with_}
        how = {"reply": reply, "background": background}
        return cast(ActReply, self._post("/api/act", **what, hwnd=hwnd, title=title, **how))

    def routines(self) -> Reply:
        """The saved routines, with their descriptions and blanks."""
        return self._get("/api/routines")

    def save_routine(
        self,
        name: str,
        *,
        last: int | None = None,
        steps: Sequence[Mapping[str, object]] | None = None,
        params: Values | None = None,
        description: str | None = None,
        title: str | None = None,
    ) -> Reply:
        """Saves the last batches, or given steps. Each value of `params` becomes a blank of its name."""
        about = {"name": name, "description": description, "title": title}
        return self._post("/api/routines", last=last, steps=steps, params=params, **about)

    def remove_routine(self, name: str) -> Reply:
        return dict(self.request("DELETE", f"/api/routines/{quote(name, safe='')}"))

    @overload
    def computer(self, call: Block) -> Reply: ...

    @overload
    def computer(self, call: Sequence[Block]) -> list[Reply]: ...

    def computer(self, call: Block | Sequence[Block]) -> Any:
        """Runs a vendor's computer-use call, or a turn's blocks or steps, and answers in that vendor's format."""
        if isinstance(call, Sequence):
            return self.request("POST", "/api/computer", {"content": [_as_mapping(block) for block in call]})
        return self.request("POST", "/api/computer", _as_mapping(call))
