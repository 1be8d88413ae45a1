"""A furnished house from a seed, with the truth about what it holds."""

from __future__ import annotations

import contextlib
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Pose2D
from sage_nav.worlds.glb import write_glb
from sage_nav.worlds.houses.doors import Doorway, hang_leaf
from sage_nav.worlds.houses.floor_plan import DoesNotFit, FloorPlan, Room, draw_floor_plan, draw_room_labels
from sage_nav.worlds.houses.furnishing import Piece, furnish
from sage_nav.worlds.houses.library import DEBIAN_FOLDER, Library, open_library
from sage_nav.worlds.houses.rules import house_rules
from sage_nav.worlds.houses.shell import STOREY_M, build_shell, hang_panels, panel_surface
from sage_nav.worlds.houses.stairs import WELL, build_flight, with_stair_hall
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
    floor: int = 0


@dataclass(frozen=True)
class House:
    world: World
    rooms: tuple[Room, ...]
    items: tuple[Item, ...]  # everything but walls, floors, ceilings and stairs
    doorways: tuple[Doorway, ...] = ()  # between rooms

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
            {
                "id": room.id,
                "label": room.label,
                "floor": room.floor,
                "polygon": _rounded(room.polygon.exterior.coords[:-1]),
            }
            for room in self.rooms
        ]
        return {"objects": objects, "regions": regions, "doors": [door._asdict() for door in self.doorways]}


def generate_house(
    seed: int, furniture_folder: Path | str = DEBIAN_FOLDER, *, doors: bool = False, upstairs: bool = False
) -> House:
    """`furniture_folder` holds BlendSwap-CC-0.sh3f, from Debian's sweethome3d-furniture.

    `doors` hangs a leaf in each doorway of the same house. `upstairs` gives a house of two storeys.
    """
    if seed < 0:
        raise BadInput(f"a seed is 0 or more, not {seed}")
    site = _Site(open_library(Path(furniture_folder)), np.random.default_rng(seed))
    door_rng = np.random.default_rng([seed, 1]) if doors else None
    for floor in range(1 + upstairs):
        site.add_storey(floor, upstairs, door_rng)
    if upstairs:
        site.instances.append(build_flight(site.rng))
    return House(World(tuple(site.instances)), tuple(site.rooms), tuple(site.items), tuple(site.doorways))


class _Site:
    """A house as it is being built."""

    def __init__(self, library: Library, rng: np.random.Generator) -> None:
        self.library, self.rng, self._numbers = library, rng, Counter[str]()
        self.instances, self.items = list[Instance](), list[Item]()
        self.rooms, self.doorways = list[Room](), list[Doorway]()

    def add_storey(self, floor: int, has_stairs: bool, door_rng: np.random.Generator | None) -> None:
        plan, furniture = _furnished_plan(floor, has_stairs, self.library, self.rng)
        paints = _draw_paints(furniture, self.rng)
        holes = (WELL, None) if floor else (None, WELL if has_stairs else None)
        for part in build_shell(plan, self.rng, *holes):
            name = part.name if part.name == "ceiling" and not floor else self._name(part.name)
            self.instances.append(replace(part, name=name).transformed(Pose2D(0, 0).matrix(floor * STOREY_M)))
        for room, pieces in furniture.items():
            for piece in pieces + hang_panels(plan, room, pieces, self.rng):
                self._add(piece, paints.get((piece.label, room)), room, self.rng)
        standing = [piece for pieces in furniture.values() for piece in pieces]
        for jambs in plan.doorways:
            state = "open"
            if door_rng is not None:
                state, leaf = hang_leaf(jambs, standing, door_rng)
                standing.append(leaf)
                room = min(plan.rooms, key=lambda room: room.cell.distance(leaf.outline.centroid))
                self._add(leaf, None, room, door_rng)
            self.doorways.append(Doorway.between(jambs, state, floor))
        self.rooms += plan.rooms

    def _add(self, piece: Piece, paint: str | None, room: Room, rng: np.random.Generator) -> None:
        name, piece = self._name(piece.label), piece.moved(Pose2D(0, 0), room.floor * STOREY_M)
        self.instances.append(_instance(name, piece, paint, self.library, rng))
        self.items.append(_item(name, piece, paint, room))

    def _name(self, label: str) -> str:
        self._numbers[label] += 1
        return f"{label.replace(' ', '_')}_{self._numbers[label]}"


def _furnished_plan(
    floor: int, has_stairs: bool, library: Library, rng: np.random.Generator
) -> tuple[FloorPlan, dict[Room, list[Piece]]]:
    """A stair hall stays bare."""
    while True:
        labels = draw_room_labels(rng)  # kept for many plans, or the lists that fit easily would prevail
        for _ in range(_PLANS_PER_ROOM_LIST):
            with contextlib.suppress(DoesNotFit):
                plan = draw_floor_plan(labels, rng)
                plan = _on_floor(with_stair_hall(plan) if has_stairs else plan, floor)
                lived_in = plan.rooms[:-1] if has_stairs else plan.rooms
                return plan, {room: furnish(room, plan.doorways_of(room), library, rng) for room in lived_in}


def _on_floor(plan: FloorPlan, floor: int) -> FloorPlan:
    prefix = "upper_" if floor else ""
    return plan._replace(rooms=[room._replace(id=prefix + room.id, floor=floor) for room in plan.rooms])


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
    world_from_cube = piece.pose.matrix(piece.bottom_m) @ np.diag([*piece.size_m, 1])
    return Instance(name, (main, *rest)).transformed(world_from_cube)


def _item(name: str, piece: Piece, paint: str | None, room: Room) -> Item:
    color = paint or (house_rules().kinds[piece.label].color if piece.model_id else None)
    center = float(piece.pose.x), float(piece.pose.y), piece.bottom_m + piece.size_m[2] / 2
    return Item(name, piece.label, color, room.id, center, piece.size_m, piece.pose.yaw, room.floor)


def _rounded(numbers: Any) -> Any:
    return np.round(numbers, 4).tolist()
