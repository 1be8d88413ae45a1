"""A map's objects, regions and zones as one table of boxes. Points in the plane are complex numbers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from sage_nav.geometry import Array
from sage_nav.language import vocabulary
from sage_nav.scene import Region, SceneMap, SceneObject

NO_ROOM = -1


@dataclass(frozen=True)
class Matches:
    """Rows of the layout, and how well each fits some words."""

    rows: Array
    scores: Array

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, mask: Array) -> Matches:
        return Matches(self.rows[mask], self.scores[mask])

    def joined(self, other: Matches) -> Matches:
        return Matches(np.append(self.rows, other.rows), np.append(self.scores, other.scores))


class Layout:
    def __init__(self, scene: SceneMap) -> None:
        objects, rooms = scene.objects, scene.regions
        parents = [*range(len(rooms)), *(number for number, room in enumerate(rooms) for _ in room.zones)]
        self.regions = regions = (*rooms, *(zone for room in rooms for zone in room.zones))
        self.room_count = len(rooms)
        self.things: tuple[SceneObject | Region, ...] = (*objects, *regions)
        self.object_count = len(objects)
        self.polygons = np.array([shapely.Polygon(region.polygon) for region in regions], dtype=object)
        shapely.prepare(self.polygons)
        self._region_tree = shapely.STRtree(self.polygons)
        bounds = shapely.bounds(self.polygons).reshape(-1, 4)
        low, high = (np.pad(corner, ((0, 0), (0, 1))) for corner in (bounds[:, :2], bounds[:, 2:]))
        center = np.vstack([np.reshape([thing.center for thing in objects], (-1, 3)), (low + high) / 2])
        self.size = np.vstack([np.abs(np.reshape([thing.size for thing in objects], (-1, 3))), high - low])
        self.xy = center[:, 0] + 1j * center[:, 1]
        self.heading = np.exp(1j * np.array([thing.yaw for thing in objects] + [0.0] * len(regions)))
        self.bottom, self.top = center[:, 2] - self.size[:, 2] / 2, center[:, 2] + self.size[:, 2] / 2
        self.radius = np.hypot(self.size[:, 0], self.size[:, 1]) / 2
        self.area = np.concatenate([self.size[: len(objects), :2].prod(axis=1), shapely.area(self.polygons)])
        self.floor = np.array([thing.floor for thing in self.things], dtype=int)
        numbers = {region.id: parent for region, parent in zip(regions, parents, strict=True)}
        homes = [numbers.get(thing.region or "", NO_ROOM) for thing in objects]
        self.room = np.array(homes + parents, dtype=int)  # an index into scene.regions
        self.floor[len(objects) :] = [rooms[parent].floor for parent in parents]
        self.from_pixels = np.array(
            [thing.confidence is not None for thing in objects] + [False] * len(regions), bool
        )
        # A door belongs to the rooms on both its sides.
        doors = {label for label in {thing.label for thing in objects} if vocabulary().is_a(label, "door")}
        self.spans_rooms = np.array([thing.label in doors for thing in objects] + [True] * len(regions), bool)

    def is_region(self, rows: Array) -> Array:
        return rows >= self.object_count

    def points(self, rows: Array) -> Array:
        return shapely.points(self.xy[rows].real, self.xy[rows].imag)

    def closest_point(self, rows: Array, xy: Array | complex) -> Array:
        """The point of each footprint that is nearest to `xy`."""
        local, half = (xy - self.xy[rows]) / self.heading[rows], self.size[rows] / 2
        clipped = np.clip(local.real, -half[:, 0], half[:, 0]) + 1j * np.clip(
            local.imag, -half[:, 1], half[:, 1]
        )
        return self.xy[rows] + clipped * self.heading[rows]

    def gap_m(self, rows: Array, others: Array) -> Array:
        """The distance between footprints, pair by pair, by projecting from one to the other and back."""
        here = self.closest_point(rows, self.closest_point(others, self.xy[rows]))
        return np.abs(self.closest_point(others, here) - here)

    def pairs_within(self, rows: Array, others: Array, reach_m: float) -> tuple[Array, Array]:
        """Indices into `rows` and `others` of distinct things on one floor, perhaps within reach."""
        theirs, mine = shapely.STRtree(self._own_squares[rows]).query(self._squares(others, reach_m))
        keep = (rows[mine] != others[theirs]) & (self.floor[rows[mine]] == self.floor[others[theirs]])
        return mine[keep], theirs[keep]

    def room_at(self, xy: complex, floor: int) -> int:
        inside = shapely.contains_xy(self.polygons, xy.real, xy.imag) & (
            self.floor[self.object_count :] == floor
        )
        return int(inside.argmax()) if inside.any() else NO_ROOM

    def rooms_around(self, rows: Array, reach_m: float) -> tuple[Array, Array]:
        """Indices into `rows` and `regions` of things and the regions within reach of their centres."""
        mine, theirs = self._region_tree.query(
            shapely.buffer(self.points(rows), reach_m, quad_segs=1), "intersects"
        )
        level = self.floor[rows[mine]] == self.floor[theirs + self.object_count]
        return mine[level], theirs[level]

    @cached_property
    def _own_squares(self) -> Array:
        """Kept, as every object is a candidate in a map from pixels, and so many new shapes stall Python."""
        return self._squares(np.arange(len(self.things)), 0.0)

    def _squares(self, rows: Array, margin_m: float) -> Array:
        xy, half = self.xy[rows], self.radius[rows] + margin_m
        return shapely.box(xy.real - half, xy.imag - half, xy.real + half, xy.imag + half)
