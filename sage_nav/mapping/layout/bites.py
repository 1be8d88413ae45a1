"""Gives rooms back what furniture bites out of them on a scanner's map, where it looks like wall."""

from __future__ import annotations

import shapely

from sage_nav.mapping.layout.outlines import closed, largest_piece

_LARGEST_BITE_M2 = 6.0  # a bed with its nightstands
_LARGEST_CORNER_M2 = 7.0
_THICKEST_WALL_M = 0.5
_SHORTEST_WALL_M = 0.7
_THINNEST_M = 0.15  # of a wall between two rooms, and half that of a bite
_ALONG_WALLS = 0.45  # of the rim of the rectangle round a room
_BOXY = 0.6  # of the rectangle round a bite; a slanted wall cuts off a triangle


def without_bites(rooms: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """A bed that nearly spans its room no longer parts it, and outlines run behind what stands at a wall."""
    rooms = list(rooms)
    while pair := _parted_by_furniture(rooms):
        first, second = pair
        rooms[first] = _joined(rooms[first], rooms.pop(second))
    tree = shapely.STRtree(rooms)
    for index, room in enumerate(rooms):
        near = tree.query(room.envelope, "dwithin", _LARGEST_BITE_M2**0.5)
        bites = _bites(room, [rooms[other] for other in near if other != index])
        boxy = [bite for bite in bites if bite.area > _BOXY * bite.oriented_envelope.area]
        rooms[index] = _joined(room, *(bite for bite in boxy if bite.area <= _LARGEST_BITE_M2))
    return rooms


def _parted_by_furniture(rooms: list[shapely.Polygon]) -> tuple[int, int] | None:
    """Two that meet with no wall beside the opening, of which one is only a corner of their common room."""
    tree = shapely.STRtree(rooms)
    for a, b in tree.query(tree.geometries, "dwithin", 0.01).T.tolist():
        if a < b and min(rooms[a].area, rooms[b].area) < _LARGEST_CORNER_M2:
            both = _joined(rooms[a], rooms[b])
            whole, first, second = (closed(shape, _THICKEST_WALL_M) for shape in (both, rooms[a], rooms[b]))
            between = whole.difference(first.union(second).buffer(0.03))
            others = shapely.union_all([rooms[n] for n in tree.query(both) if n not in (a, b)])
            is_compact = both.convex_hull.difference(both).area < _LARGEST_BITE_M2
            is_alone = both.convex_hull.intersection(others).area < _LARGEST_CORNER_M2 / 10
            if between.length / 2 < _SHORTEST_WALL_M and is_compact and is_alone:
                return a, b
    return None


def _bites(room: shapely.Polygon, others: list[shapely.Polygon]) -> list[shapely.Polygon]:
    """The parts of the rectangle round a room that are neither it, nor another room, nor mere raggedness."""
    rectangle = room.oriented_envelope
    if rectangle.exterior.intersection(room.buffer(0.08)).length < _ALONG_WALLS * rectangle.length:
        return []
    taken = shapely.union_all([room, *shapely.buffer(others, _THINNEST_M, join_style="mitre")])
    cores = rectangle.difference(taken).buffer(-_THINNEST_M, join_style="mitre")
    bites = shapely.buffer(shapely.get_parts(cores), _THINNEST_M, join_style="mitre")
    return [bite for bite in bites if bite.area and bite.distance(room) < 0.05]


def _joined(*shapes: shapely.Polygon) -> shapely.Polygon:
    return largest_piece(closed(shapely.union_all(shapes), 0.06))
