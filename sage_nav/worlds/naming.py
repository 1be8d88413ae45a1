"""Decides which nodes of a file's tree are things: a chair is one, its legs and its room are not."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet

from sage_nav.language import is_structure, label_from_name, vocabulary
from sage_nav.worlds.mesh_files import Node
from sage_nav.worlds.world import Instance, bounds_of

_TOUCHING = 0.05  # a gap below this share of the larger part's size is a joint
_PARTS = "legs?|seat|back|backrest|arms?|armrest|top|base|body|frame|headboard|mattress|shade|pole|tank|part"
_SIDES = "(?:[ _.-](?:left|right|front|rear|back|[fbr]?[lr])){0,2}"
_PART_NAME = re.compile(rf"(?i)(.+?){_SIDES}[ _.-](?:{_PARTS}){_SIDES}[ _.-]?\d*")


def find_instances(root: Node, default_name: str) -> list[Instance]:
    """Every surface of the tree, in exactly one instance with a name of its own."""
    found = [thing for child in root.children for thing in _things_in(child)]
    if root.surfaces:
        found.append(Instance(default_name, tuple(root.surfaces)))
    return _with_unique_names(_join_parts(found))


def _things_in(node: Node) -> Iterator[Instance]:
    children = [child for child in node.children if child.all_surfaces()]
    apart = [_counts_alone(node, children)] * len(children)
    if node.surfaces and _is_thing(node):  # a vase is often parented to the mesh of its table
        apart = [_holds_thing(child) for child in children]
    parts = [child for child, alone in zip(children, apart, strict=True) if not alone]
    if surfaces := node._replace(children=parts).all_surfaces():
        yield Instance(node.name or "object", tuple(surfaces))
    for child in compress(children, apart):
        yield from _things_in(child)


def _counts_alone(node: Node, children: list[Node]) -> bool:
    """Whether a node's children are things of their own, as in a room, and unlike the door of a fridge."""
    if not _is_thing(node) or is_structure(node.name):  # "ground_floor" may hold a whole storey
        return not _is_named(node) or any(map(_holds_thing, children))
    if len(children) < 2 or not all(map(_is_thing, children)):
        return False
    return len(_touching_groups([Instance("", tuple(child.all_surfaces())) for child in children])) > 1


def _is_named(node: Node) -> bool:
    return label_from_name(node.name) != "object"


def _is_thing(node: Node) -> bool:
    return _is_named(node) and vocabulary().object_named(label_from_name(node.name)) is not None


def _holds_thing(node: Node) -> bool:
    return _is_thing(node) or any(map(_holds_thing, node.children))


def _join_parts(instances: list[Instance]) -> list[Instance]:
    """In a flat file, "table_top" and "table_leg_1" are one table if they touch."""
    by_stem = defaultdict(list)
    for instance in instances:
        part = _PART_NAME.fullmatch(instance.name)
        by_stem[part[1] if part else instance.name].append(instance)
    joined = []
    for stem, parts in by_stem.items():
        if all(part.name == stem for part in parts):
            joined += parts
            continue
        for group in _touching_groups(parts):
            surfaces = tuple(surface for part in group for surface in part.surfaces)
            joined.append(Instance(stem, surfaces) if len(group) > 1 else group[0])
    return joined


def _touching_groups(parts: list[Instance]) -> list[list[Instance]]:
    low, high = np.array([bounds_of(part.surfaces) for part in parts]).swapaxes(0, 1)
    slacks = _TOUCHING * (high - low).max(axis=1)
    reaches = shapely.box(*(low[:, :2].T - slacks), *(high[:, :2].T + slacks))
    a, b = shapely.STRtree(reaches).query(reaches)
    gaps = np.maximum(low[a] - high[b], low[b] - high[a]).max(axis=1)
    touching = gaps <= np.maximum(slacks[a], slacks[b])
    groups = DisjointSet(range(len(parts)))
    for pair in zip(a[touching], b[touching], strict=True):
        groups.merge(*pair)
    return [[parts[index] for index in sorted(group)] for group in groups.subsets()]


def _with_unique_names(instances: list[Instance]) -> list[Instance]:
    taken, repeats, unique = {instance.name for instance in instances}, Counter[str](), []
    for instance in instances:
        name = instance.name
        repeats[name] += 1
        while repeats[instance.name] > 1 and name in taken:
            name = f"{instance.name}_{repeats[instance.name]}"
            repeats[instance.name] += name in taken
        taken.add(name)
        unique.append(Instance(name, instance.surfaces))
    return unique
