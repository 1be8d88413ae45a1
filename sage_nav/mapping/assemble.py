"""The last step of every way to make a map: rooms, doors, and the graph that joins them to the objects."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from sage_nav.geometry import Array
from sage_nav.mapping.layout.doors import find_doors
from sage_nav.mapping.layout.graph import build_graph, rooms_at_ends
from sage_nav.mapping.layout.joints import (
    merge_doors,
    merge_stairways,
    with_own_ids,
    with_own_zone_ids,
    with_regions,
    with_shut_doors,
)
from sage_nav.mapping.layout.outlines import corners_of
from sage_nav.mapping.layout.regions import locate_objects, on_their_floors, partition_line
from sage_nav.mapping.layout.rooms import find_rooms
from sage_nav.mapping.layout.uses import use_of
from sage_nav.scene import (
    Door,
    Edit,
    Embeddings,
    FloorGrid,
    Labels,
    Region,
    SceneMap,
    SceneObject,
    Stairway,
    new_ids,
)
from sage_nav.scene.passages import DOORWAY
from sage_nav.splats import Gaussians


def assemble_map(
    objects: Sequence[SceneObject],
    floors: Sequence[FloorGrid],
    *,
    regions: Sequence[Region] = (),
    doors: Sequence[Door] = (),
    stairways: Sequence[Stairway] = (),
    edits: Sequence[Edit] = (),
    gaussians: Gaussians | None = None,
    embeddings: Embeddings | None = None,
    map_from_source: Array | None = None,
    seeks_doors: bool = True,
) -> SceneMap:
    """Objects keep their order, and a region that they name. Rooms are found on floors with no regions."""
    objects = on_their_floors(objects, floors)
    rooms = list(_rooms(floors, objects, regions, doors))
    found_doors = _doors(floors, objects, [*regions, *rooms], edits) if seeks_doors else []
    doors = merge_doors([*doors, *found_doors])
    known = Labels(tuple(objects), tuple(regions), tuple(doors), tuple(merge_stairways(stairways)))
    labels = _joined_up(known._replace(regions=(*regions, *_named(rooms, known))))
    floors = [with_shut_doors(grid, (d for d in doors if d.floor == n)) for n, grid in enumerate(floors)]
    return SceneMap(
        **labels._asdict(),
        floors=tuple(floors),
        edits=tuple(edits),
        graph=build_graph(labels, floors),
        embeddings=embeddings,
        map_from_source=np.eye(4) if map_from_source is None else map_from_source,
        gaussian_count=len(gaussians or ()),
        read_gaussians=(lambda: gaussians) if gaussians else None,
    )


def _rooms(
    floors: Sequence[FloorGrid],
    objects: Sequence[SceneObject],
    given: Sequence[Region],
    doors: Sequence[Door],
) -> Iterator[Region]:
    """With no names yet."""
    for floor, grid in enumerate(floors):
        if all(region.floor != floor for region in given):
            lines = [line for item in objects if item.floor == floor and (line := partition_line(item))]
            lines += [door.threshold() for door in doors if door.floor == floor and door.yaw is not None]
            for number, outline in enumerate(find_rooms(grid, lines)):
                yield Region(id=f"{floor}/{number}", label="room", polygon=corners_of(outline), floor=floor)


def _doors(
    floors: Sequence[FloorGrid],
    objects: Sequence[SceneObject],
    regions: Sequence[Region],
    edits: Sequence[Edit],
) -> list[Door]:
    """Those that the grids show, but for any that a person has taken out."""
    found = [
        door.model_copy(update={"floor": floor})
        for floor, grid in enumerate(floors)
        for door in find_doors(
            grid,
            [shapely.Polygon(region.polygon) for region in regions if region.floor == floor],
            [item for item in objects if item.floor == floor],
        )
    ]
    deleted = merge_doors(
        [old for edit in edits if not edit.after for old in edit.before if isinstance(old, Door)]
    )
    return merge_doors([*deleted, *found])[len(deleted) :]


def _named(rooms: Sequence[Region], known: Labels) -> list[Region]:
    contents = defaultdict(list)
    for item, room in zip(known.objects, locate_objects(known.objects, rooms), strict=True):
        if room:
            contents[room.id].append(item)
    ways_on = Counter(id_ for door in with_regions(known.doors, rooms) for id_ in door.regions)
    ways_on.update(2 * [room.id for way in known.stairways for room in rooms_at_ends(way, rooms) if room])
    uses = [use_of(shapely.Polygon(room.polygon), contents[room.id], ways_on[room.id]) for room in rooms]
    ids = new_ids([use.label for use in uses] + [kind for use in uses for kind, _ in use.zones], known.ids())
    zone_ids = iter(ids[len(rooms) :])
    named = []
    for room, id_, (label, parts) in zip(rooms, ids, uses, strict=False):
        zones = tuple(
            Region(id=next(zone_ids), label=kind, polygon=corners_of(shape), floor=room.floor)
            for kind, shape in parts
        )
        named.append(room.model_copy(update={"id": id_, "label": label, "zones": zones}))
    return named


def _joined_up(labels: Labels) -> Labels:
    """Each object is in its region, each door between its regions, and no id is used twice."""
    objects, regions = labels.objects, labels.regions
    known = {region.id for region in regions}
    regions = with_own_zone_ids(regions, known | {item.id for item in objects})
    objects = tuple(
        item if item.region in known else item.model_copy(update={"region": home.id if home else None})
        for item, home in zip(objects, locate_objects(objects, regions), strict=True)
    )
    doors = with_own_ids(with_regions(labels.doors, regions), DOORWAY, Labels(objects, regions).ids())
    stairways = with_own_ids(labels.stairways, "stairway", Labels(objects, regions, doors).ids())
    return Labels(objects, regions, doors, stairways)
