"""From a mesh world to a map, through rendered views and the same steps as a capture."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import repeat

import numpy as np

from sage_nav.geometry import Frame, transform_points
from sage_nav.geometry.groups import group_members
from sage_nav.language import attributes_from_name, is_structure, label_from_name, vocabulary
from sage_nav.mapping.build import TILES_PER_M2, finish_map
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.mapping.sources.building_parts import is_building, is_nameless_wall, with_floor
from sage_nav.mapping.things.boxes import color_fields, shape_fields
from sage_nav.mapping.things.lifting import pool_groups
from sage_nav.mapping.things.objects import Inventory, find_objects
from sage_nav.mapping.things.survey import Survey, survey
from sage_nav.scene import SceneMap, SceneObject, new_ids
from sage_nav.scene.assets import SourceMesh
from sage_nav.semantics import Encoder
from sage_nav.settings import Settings
from sage_nav.worlds import VIEW, RayCaster, World, place_cameras

_NAMED_TILES_PER_M2 = 0.6  # names say what things are, so the encoder only has to say what they look like


def map_from_world(
    world: World, settings: Settings, *, ignore_names: bool = False, progress: Progress | None = None
) -> SceneMap:
    """The map has the world's frame. A world whose names say nothing, such as a scan, is read from pixels."""
    named = not ignore_names and any(_names_a_thing(instance.name) for instance in world.instances)
    world = with_floor(world)
    encoder = Encoder(settings.encoder, settings.device)
    encoder.load()
    caster = RayCaster(world)
    frames = _render_views(caster, named, progress)
    tiles_per_m2 = _NAMED_TILES_PER_M2 if named else TILES_PER_M2
    surveyed = survey(frames, 0.0, encoder, tiles_per_m2, world.ground_z, progress)
    inventory = (
        _named_objects(world, surveyed, encoder)
        if named
        else find_objects(surveyed, encoder, progress, caster.render)
    )
    scene = finish_map(surveyed, inventory, encoder, world.world_from_source, progress)
    return replace(scene, read_meshes=partial(_source_meshes, world, inventory.objects if named else []))


def _source_meshes(world: World, objects: list[SceneObject]) -> tuple[SourceMesh, ...]:
    """`objects` are those of `_named_objects`, or none."""
    ids, source_from_world = (item.id for item in objects), np.linalg.inv(world.world_from_source)
    return tuple(
        SourceMesh(
            "" if is_building(instance) else next(ids, ""),
            transform_points(source_from_world, np.asarray(instance.mesh.vertices)),
            np.asarray(instance.mesh.faces),
        )
        for instance in world.instances
    )


def _names_a_thing(name: str) -> bool:
    label = label_from_name(name)
    return is_structure(label) or any(map(vocabulary().is_thing, (label, *label.split())))


def _render_views(caster: RayCaster, named: bool, progress: Progress | None) -> list[Frame]:
    poses = place_cameras(caster.world)
    frames: list[Frame] = []
    with ThreadPoolExecutor() as pool:
        for batch in tracked(np.array_split(poses, len(poses) // 16 + 1), "rendering views", progress):
            frames += pool.map(caster.render, batch, repeat(VIEW))
    return frames if named else [replace(frame, instance_ids=None) for frame in frames]


def _named_objects(world: World, surveyed: Survey, encoder: Encoder) -> Inventory:
    labels = [label_from_name(instance.name) for instance in world.instances]
    things = [index for index, instance in enumerate(world.instances) if not is_building(instance)]
    object_of_instance = np.full(len(labels) + 1, -1)
    object_of_instance[things] = range(len(things))
    segments = surveyed.segments
    object_of_node = object_of_instance[segments.nodes.instances]
    object_of_segment = np.empty(len(segments), np.int64)
    object_of_segment[segments.of_node] = object_of_node

    objects = []
    ids = new_ids(labels[index] for index in things)
    for index, id_, own in zip(things, ids, group_members(object_of_node, len(things)), strict=True):
        instance = world.instances[index]
        looks = color_fields(segments.nodes.colors[own])
        stated = attributes_from_name(instance.name)
        if set(stated) & set(vocabulary().colors):
            looks["attributes"] = ()
        looks["attributes"] = (*looks["attributes"], *stated)
        vertices = np.concatenate([surface.vertices for surface in instance.surfaces])
        objects.append(SceneObject(id=id_, label=labels[index], **shape_fields(vertices), **looks))

    seen = pool_groups(surveyed.views, surveyed.sightings, object_of_node, encoder)
    embeddings = np.pad(seen, ((0, len(things) - len(seen)), (0, 0)))
    is_wall = np.array([*map(is_nameless_wall, objects), True])[object_of_segment]
    return Inventory(objects, embeddings, object_of_segment, is_wall)
