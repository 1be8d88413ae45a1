"""How commands write a map, and what they say of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sage_nav.cli.output import Fields
from sage_nav.errors import BadInput

if TYPE_CHECKING:
    from sage_nav.scene import Notes, Revision, SceneMap


def destination_of_build(
    output: Path | None, update: str | None, encoder: str, compress: bool
) -> Callable[[SceneMap], Fields]:
    """What saves a built map, or folds it into the one to update. What would stop that is raised now."""
    from sage_nav.mapping.changes.heirs import followed
    from sage_nav.mapping.updating import check_updatable, update_map
    from sage_nav.scene import Revision, check_destination

    if update is None:
        if output is None:
            raise BadInput("give -o MAP for a new map, or --update MAP")
        check_destination(output)
        return lambda scene: save(scene, output, compress)
    before = Revision(update, output)
    check_updatable(before.scene, encoder)
    check_destination(before.destination())

    def fold_in(scene: SceneMap) -> Fields:
        revision = Revision(update, output)  # again: it may have been edited during the build
        old = revision.scene
        merged = update_map(old, scene)
        saved = save_revision(
            revision, merged.scene, lambda n: followed(n, old, merged.scene, {}).but(gone=()), compress
        )
        return saved | merged.report()

    return fold_in


def save(scene: SceneMap, output: Path, compress: bool) -> Fields:
    from sage_nav.scene import save_map

    save_map(scene, output, compressed=compress)
    return _saved(scene, output)


def save_revision(
    revision: Revision, new: SceneMap, revised: Callable[[Notes], Notes], compress: bool
) -> Fields:
    notes = revision.save(new, revised, compress)
    fields: Fields = {"status": "ok", "map": revision.map_name, "map_id": new.map_id}
    if revision.copy or new is not revision.scene:
        fields = _saved(new, revision.destination())
    return fields | {"keep_outs": [note.model_dump(mode="json") for note in notes.keep_outs]}


def _saved(scene: SceneMap, output: Path) -> Fields:
    return {
        "status": "ok",
        "map": str(output),
        "map_id": scene.map_id,
        "picture": str(output / "map.png"),
        "gaussians": scene.gaussian_count,
        "object_count": len(scene.objects),
        "region_count": len(scene.regions),
    }


def saved_lines(fields: Fields) -> Iterator[str]:
    yield "Saved {map}: {object_count:,} objects, {region_count:,} regions, {gaussians:,} Gaussians.".format(
        **fields
    )
    if fields.get("dropped") or fields.get("floaters"):
        yield "Dropped {dropped:,} NaN or degenerate Gaussians and {floaters:,} floaters.".format(**fields)
    for kind in ("moved", "appeared", "vanished"):
        if kind in fields:
            yield f"{kind.capitalize()}: {', '.join(item['id'] for item in fields[kind]) or 'nothing'}."
    if "psnr" in fields:
        yield "On held-out frames: PSNR {psnr:.1f} dB, depth error {depth_l1:.3f} m.".format(**fields)
    yield f"Its picture is {fields['picture']}"
