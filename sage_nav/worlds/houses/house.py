"""A furnished house from a seed, with the truth about what it holds."""

from __future__ import annotations

import contextlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.worlds.glb import write_glb
from sage_nav.worlds.houses.floor_plan import DoesNotFit, FloorPlan, Room, draw_floor_plan, draw_room_labels
from sage_nav.worlds.houses.furnishing import Piece, furnish
from sage_nav.worlds.houses.library import DEBIAN_FOLDER, Library, open_library
from sage_nav.worlds.houses.rules import house_rules
from sage_nav.worlds.houses.shell import build_shell, hang_panels, panel_surface, raised
from sage_nav.worlds.world import Instance, World

_PLANS_PER_ROOM_LIST = 2000


class Item(NamedTuple):
    name: str  # of its instance in the world
    label: str
    color: str | None  # None where it has no single colour
    room: str  # a room's id
    center: tuple[float, float, float]
    size: tuple[float, float, float]
    yaw: float


@dataclass(frozen=True)
class House:
    world: World
    rooms: tuple[Room, ...]
    items: tuple[Item, ...]  # everything but walls, floors and ceiling

    def save(self, path: Path | str) -> None:
        write_glb(Path(path), self.world)

    def labels(self) -> dict[str, list[dict[str, Any]]]:
        """The content of a labels file."""
        objects = [
            {
                "id": item.name,
                "label": item.label,
                "center": _rounded(item.center),
                "size": _rounded(item.size),
                "yaw": _rounded(item.yaw),
                "attributes": [item.color] if item.color else [],
                "region": item.room,
            }
            for item in self.items
        ]
        regions = [
            {"id": room.id, "label": room.label, "polygon": _rounded(room.polygon.exterior.coords[:-1])}
            for room in self.rooms
        ]
        return {"objects": objects, "regions": regions}


def generate_house(seed: int, furniture_folder: Path | str = DEBIAN_FOLDER) -> House:
    """`furniture_folder` holds BlendSwap-CC-0.sh3f, from Debian's sweethome3d-furniture."""
    if seed < 0:
        raise BadInput(f"a seed is 0 or more, not {seed}")
    library, rng = open_library(Path(furniture_folder)), np.random.default_rng(seed)
    plan, furniture = _furnished_plan(library, rng)
    paints = _draw_paints(furniture, rng)
    instances, items, numbers = build_shell(plan, rng), [], Counter[str]()
    for room, pieces in furniture.items():
        for piece in pieces + hang_panels(plan, room, pieces, rng):
            numbers[piece.label] += 1
            name = f"{piece.label.replace(' ', '_')}_{numbers[piece.label]}"
            paint = paints.get((piece.label, room))
            instances.append(_instance(name, piece, paint, library, rng))
            items.append(_item(name, piece, paint, room))
    return House(World(tuple(instances)), tuple(plan.rooms), tuple(items))


def _furnished_plan(library: Library, rng: np.random.Generator) -> tuple[FloorPlan, dict[Room, list[Piece]]]:
    while True:
        labels = draw_room_labels(rng)  # kept for many plans, or the lists that fit easily would prevail
        for _ in range(_PLANS_PER_ROOM_LIST):
            with contextlib.suppress(DoesNotFit):
                plan = draw_floor_plan(labels, rng)
                return plan, {
                    room: furnish(room, plan.doorways_of(room), library, rng) for room in plan.rooms
                }


def _draw_paints(furniture: dict[Room, list[Piece]], rng: np.random.Generator) -> dict[tuple[str, Room], str]:
    """For each painted kind, another paint in each room."""
    rules, paints = house_rules(), {}
    for label in (label for label, kind in rules.kinds.items() if kind.painted):
        rooms = [room for room, pieces in furniture.items() if any(piece.label == label for piece in pieces)]
        for room, paint in zip(rooms, rng.choice(list(rules.paints), len(rooms), replace=False), strict=True):
            paints[label, room] = str(paint)
    return paints


def _instance(
    name: str, piece: Piece, paint: str | None, library: Library, rng: np.random.Generator
) -> Instance:
    main, *rest = (
        library.unit_surfaces(piece.model_id) if piece.model_id else [panel_surface(piece.label, rng)]
    )
    if paint:
        main = main.painted(np.array(house_rules().paints[paint]) / 255)
    return Instance(name, (main, *rest)).transformed(
        raised(piece.pose, piece.bottom_m) @ np.diag([*piece.size_m, 1])
    )


def _item(name: str, piece: Piece, paint: str | None, room: Room) -> Item:
    color = paint or (house_rules().kinds[piece.label].color if piece.model_id else None)
    center = float(piece.pose.x), float(piece.pose.y), piece.bottom_m + piece.size_m[2] / 2
    return Item(name, piece.label, color, room.id, center, piece.size_m, piece.pose.yaw)


def _rounded(numbers: Any) -> Any:
    return np.round(numbers, 4).tolist()
