"""What is true of a mesh world's rooms, doors and free floor, and a map's scores against that."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage

from sage_nav.geometry import Array, Pose2D
from sage_nav.language import label_from_name
from sage_nav.mapping.sources.building_parts import is_building
from sage_nav.mapping.things.boxes import shape_fields
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, Door, FloorGrid, Region, SceneMap, SceneObject
from sage_nav.sim.obstacles import slice_meshes
from sage_nav.worlds import House, RayCaster, World
from sage_nav.worlds.houses.shell import STOREY_M

SAME_DOOR_M = 0.4
# Model-labelled. Folding doors part the kitchen and the west wing from the living room, and a free-standing
# wall parts the wing. Its south half holds only a chair and a ball.
_AWS_ROOMS = {
    "bedroom": [(-9.3, -1.5), (-2.46, -1.5), (-2.46, 3.1), (-9.3, 3.1)],
    "room": [(-9.3, -5.5), (-2.46, -5.5), (-2.46, -1.6), (-9.3, -1.6)],
    "living room": [(-2.46, -5.5), (4.89, -5.5), (4.67, 3.1), (4.67, 5.5), (-2.3, 5.5), (-2.46, 3.1)],
    "kitchen": [(4.89, -5.5), (9.27, -5.5), (9.27, 3.1), (4.67, 3.1)],
}


@dataclass(frozen=True)
class Site:
    world: World
    rooms: list[Region]
    doors: list[Door] | None  # None where they are not known
    storeys: int = 1

    @classmethod
    def of_house(cls, house: House) -> "Site":
        rooms = [Region.model_validate(room) for room in house.labels()["regions"]]
        doors = [Door(id="", **doorway._asdict()) for doorway in house.doorways]
        for item in house.items:  # the front door is a panel on the wall
            if item.label == "door" and all(
                math.dist(item.center[:2], d.center) > d.width_m for d in doors if d.floor == item.floor
            ):
                doors.append(Door(id="", center=item.center[:2], state="closed", floor=item.floor))
        return cls(house.world, rooms, doors, 1 + max(room.floor for room in rooms))

    @classmethod
    def of_aws(cls, world: World) -> "Site":
        return cls(world, [Region(id=name, label=name, polygon=xy) for name, xy in _AWS_ROOMS.items()], None)

    def objects(self) -> list[SceneObject]:
        """With true labels and boxes, and nothing of floors or rooms."""
        things = [instance for instance in self.world.instances if not is_building(instance)]
        return [
            SceneObject(
                id=thing.name,
                label=label_from_name(thing.name),
                **shape_fields(np.concatenate([surface.vertices for surface in thing.surfaces])),
            )
            for thing in things
        ]


def room_counts(site: Site, scene: SceneMap) -> dict[str, float]:
    """As HOV-SG scores them: a room's overlap with its best match, over its own area. These are sums."""
    found, true = ([shapely.Polygon(room.polygon) for room in rooms] for rooms in (scene.regions, site.rooms))
    overlaps_m2 = shapely.area(shapely.intersection(np.array(found)[:, None], true))
    overlaps_m2 *= np.equal.outer([room.floor for room in scene.regions], [room.floor for room in site.rooms])
    names = [scene.regions[best].label for best in overlaps_m2.argmax(axis=0)]
    return {
        "rooms_found": len(found),
        "rooms": len(true),
        "precision_sum": float((overlaps_m2.max(axis=1) / shapely.area(found)).sum()),
        "recall_sum": float((overlaps_m2.max(axis=0) / shapely.area(true)).sum()),
        "names_right": sum(name == room.label for name, room in zip(names, site.rooms, strict=True)),
    }


def door_counts(site: Site, scene: SceneMap) -> dict[str, int]:
    if site.doors is None:
        return {}
    pairs = [
        (true, found)
        for true in site.doors
        for found in scene.doors
        if true.floor == found.floor and math.dist(true.center, found.center) < SAME_DOOR_M
    ]
    return {
        "doors": len(site.doors),
        "doors_found": len(scene.doors),
        "doors_matched": len(pairs),
        "states_right": sum(true.state == found.state for true, found in pairs),
    }


def free_masks(site: Site, grid: FloorGrid, floor: int, world_from_map: Pose2D) -> tuple[Array, Array, Array]:
    """By the middle of each cell, for the default robot: what the map calls free, what is blocked or a drop,
    and the true free space, which is the floor of the rooms that its disc can cover.
    """
    robot, level_z = load_robot(), site.world.ground_z + floor * STOREY_M
    xy = world_from_map.apply(grid.frame.center_of(np.moveaxis(np.indices(grid.frame.shape), 0, -1)))
    meshes = [World((instance,)).triangles for instance in site.world.instances]

    def solid_up_to(height_m: float) -> Array:
        frame, solid = slice_meshes(meshes, level_z + robot.max_step_m, level_z + height_m)
        cells = frame.cell_of(xy).clip(0, np.array(frame.shape) - 1)
        return solid[cells[..., 0], cells[..., 1]]

    above = np.dstack([xy, np.full(grid.frame.shape, level_z + robot.max_step_m)])
    no_floor = RayCaster(site.world).cast(above, (0, 0, -1)) > 2 * robot.max_step_m
    rooms = shapely.union_all(
        [shapely.Polygon(r.polygon).buffer(0.1) for r in site.rooms if r.floor == floor]
    )
    clear = (
        ~solid_up_to(robot.min_overhead_m) & ~no_floor & shapely.contains_xy(rooms, xy[..., 0], xy[..., 1])
    )
    radius = robot.radius_m / grid.frame.resolution_m
    covered = ndimage.distance_transform_edt(ndimage.distance_transform_edt(clear) <= radius) <= radius
    return grid.cells(robot) == FREE, solid_up_to(robot.height_m) | no_floor, clear & covered
