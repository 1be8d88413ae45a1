"""Makes the changes that are asked for in the browser, as `edit` and `extract` make them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sage_nav.api import Site
from sage_nav.errors import BadInput
from sage_nav.scene import check_destination
from sage_nav.viewer.changes import Change, Corners


class MapWorkshop:
    """With an `output`, the first change makes a copy there, and later ones change that copy."""

    def __init__(self, map_name: str, output: Path | None, site: Site) -> None:
        if output:
            check_destination(output)
            if any(output.glob("*")) and output.resolve() != Path(map_name).resolve():
                raise BadInput(
                    f"the first change would replace {output}: view that map, or name a new folder"
                )
        self._name, self._output, self._robot, self._settings = map_name, output, site.robot, site.settings

    def rename(self, thing_id: str, label: str) -> Change:
        return self._edit(rename=[(thing_id, label)])

    def merge(self, thing_ids: Sequence[str]) -> Change:
        return self._edit(merge=[thing_ids])

    def keep_out_of(self, thing_ids: Sequence[str]) -> Change:
        return self._edit(keep_out=thing_ids)

    def keep_out(self, name: str, corners: Corners, floor: int) -> Change:
        area = " ".join(f"{x:.3f},{y:.3f}" for x, y in corners)
        return self._edit(keep_out=[(name, area)], floor=floor)

    def allow(self, name: str) -> Change:
        return self._edit(allow=[name])

    def extract(self, object_id: str) -> Change:
        from sage_nav.cli.extracting import ExtractRequest, extract_from

        if self._output is None:
            raise BadInput("extraction leaves this map whole, so start the viewer with -o MAP for a copy")
        fields = extract_from(self._name, ExtractRequest(text=object_id, output=self._output), self._settings)
        if fields["status"] != "ok":
            raise BadInput(fields["message"].rstrip("."))
        return self._stored(fields["map"], f"{object_id} can now be moved.")

    def _edit(self, **changes: Any) -> Change:
        from sage_nav.cli.editing import EditRequest, edit_map

        fields = edit_map(self._name, EditRequest(**changes), self._settings, self._output, compress=False)
        barred = ", ".join(note["name"] for note in fields["keep_outs"]) or "none"
        return self._stored(fields["map"], " ".join(fields["changes"]) or f"Keep-outs: {barred}.")

    def _stored(self, map_name: str, message: str) -> Change:
        self._name = map_name
        return Change(Site(map_name, self._robot, self._settings), f"{message} Saved in {map_name}.")
