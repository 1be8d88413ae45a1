"""Carries out `extract` and `vary`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from pydantic import Field

from sage_nav.capture import Capture, read_capture
from sage_nav.cli.answers import ranking, thing_fields
from sage_nav.cli.output import Fields, progress_display
from sage_nav.cli.requests import with_commas
from sage_nav.errors import BadInput
from sage_nav.grounding.glimpsed import is_glimpse
from sage_nav.mapping.changes.heirs import followed
from sage_nav.mapping.progress import Progress
from sage_nav.navigator import Code, Guide
from sage_nav.robots import load_robot
from sage_nav.scene import Revision, SceneMap, SceneObject
from sage_nav.scene.assets import glb_name
from sage_nav.semantics.masks import Segmenter
from sage_nav.settings import Settings
from sage_nav.twin.background import background_glb
from sage_nav.twin.clicking import clicked_object, with_object
from sage_nav.twin.cutouts import best_views, contact_sheet, cutout
from sage_nav.twin.extraction import Footage, extract_object
from sage_nav.twin.generated import read_generated
from sage_nav.twin.outlining import Outline
from sage_nav.twin.variations import vary
from sage_nav.userfiles import StrictModel

_ADVICE = {
    "ambiguous": "Say which one, give its id, or add --best.",
    "not_found": "Use other words, an id that `sage-nav info` lists, or --capture with --click FRAME,X,Y.",
    "not_navigation": 'Name one object, as in "the red chair", or give an id that `sage-nav info` lists.',
}


class ExtractRequest(StrictModel):
    text: str | None = None
    output: Path
    capture: Path | None = None
    click: Annotated[tuple[int, int, int], with_commas("--click FRAME,X,Y", 3)] | None = None
    mesh: Path | None = None
    mass: float | None = Field(None, ge=0.001, le=10_000)
    background: bool = False
    best: bool = False
    compress: bool = False


def extract_from(map_name: str, request: ExtractRequest, settings: Settings) -> Fields:
    """The fields of `query`, and where that finds one object, the files that were written."""
    if (request.text is None) == (request.click is None) or (request.click and not request.capture):
        raise BadInput("give either TEXT, or --capture with --click FRAME,X,Y")
    revision = Revision(map_name, request.output)
    scene, generated = revision.scene, read_generated(request.mesh) if request.mesh else ()
    if request.text is not None:
        fields, item = _named(revision, request.text, request.best, settings)
        if item is None:
            return fields | {"mesh": None}
        if is_glimpse(item):
            scene, item = with_object(scene, item)
    with progress_display() as progress:
        footage = _footage(request.capture, scene, settings, progress) if request.capture else None
        if footage and request.click:
            scene, item = clicked_object(scene, request.click, *footage, settings.device)
            fields = _only(item)
        assert item is not None
        found = extract_object(
            scene,
            item,
            settings,
            footage=footage,
            generated=generated,
            mass_kg=request.mass,
            progress=progress,
        )
        background = background_glb(found.scene, settings.device, progress) if request.background else None
    revision.save(
        found.scene, partial(followed, old=scene, new=found.scene, heirs=found.heirs), request.compress
    )

    asset = found.asset
    mesh = request.output.absolute() / glb_name(found.scene.assets.index(asset))
    beside = request.output.absolute() / "extracted" / quote(item.id, safe="").replace(".", "%2E")
    fields |= {
        "status": "ok",
        "message": f"Saved {request.output}, in which {item.id} can move ({asset.mass_kg:.3g} kg).",
        "map": str(request.output),
        "target": thing_fields(found.item),
        "mesh": str(mesh),
        "mass": round(asset.mass_kg, 4),
        "colliders": len(asset.hulls),
    }
    if found.heirs:
        fields["message"] += f" It now includes what was {', '.join(found.heirs)}."
    if footage:
        fields |= _write_masks(beside, found.outlines, footage.frames)
    if background:
        beside.mkdir(parents=True, exist_ok=True)
        fields["background"] = str(path := beside / "background.glb")
        path.write_bytes(background)
    return fields


def vary_map(map_name: str, folder: Path, seeds: range, compress: bool) -> Fields:
    variations = []
    for seed in seeds:
        revision = Revision(map_name, output := folder / f"seed_{seed}")
        if not revision.copy:
            raise BadInput(f"{output} is the map that is varied: give another folder")
        varied, changes = vary(revision.scene, seed)
        revision.save(varied, partial(followed, old=revision.scene, new=varied, heirs={}), compress)
        variations.append({"map": str(output), "seed": seed, "changes": [c._asdict() for c in changes]})
    return {"status": "ok", "variations": variations}


def _named(
    revision: Revision, text: str, best: bool, settings: Settings
) -> tuple[Fields, SceneObject | None]:
    if item := next((item for item in revision.scene.objects if item.id == text.strip()), None):
        return _only(item), item
    answer = Guide(revision.scene, load_robot(), settings, revision.notes).query(text)
    fields = ranking(answer)
    if answer.candidates and (answer.status == Code.OK or (best and answer.status == Code.AMBIGUOUS)):
        if isinstance(target := answer.candidates[0].target, SceneObject):
            # The guide's objects bear the names that were taught, and a glimpse is not in the map at all.
            return fields, next((item for item in revision.scene.objects if item.id == target.id), target)
        fields |= {"status": "not_found", "message": "That is a place, and only an object can be extracted."}
    advice = _ADVICE.get(fields["status"], _ADVICE["not_navigation"])
    return fields | {"message": f"{fields['message']} {advice}"}, None


def _only(item: SceneObject) -> Fields:
    return {"candidates": [(thing_fields(item) or {}) | {"score": 1.0, "reasons": []}]}


def _footage(capture: Path, scene: SceneMap, settings: Settings, progress: Progress) -> Footage:
    frames = read_capture(capture, progress=progress).moved(scene.map_from_source)
    return Footage(frames, Segmenter(settings.segmenter, settings.device))


def _write_masks(folder: Path, outlines: Sequence[Outline], frames: Capture) -> Fields:
    (folder / "views").mkdir(parents=True, exist_ok=True)
    contact_sheet(outlines, frames).save(folder / "masks.png")
    for stale in folder.glob("views/view_?.png"):
        stale.unlink()
    for rank, outline in enumerate(best_views(outlines)):
        cutout(outline, frames).save(folder / "views" / f"view_{rank}.png")
    return {"masks": str(folder / "masks.png"), "views": str(folder / "views"), "frames": len(outlines)}
