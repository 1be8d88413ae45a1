"""The map that serves the robot and the simulator."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import networkx as nx
import numpy as np

from sage_nav.errors import BadInput
from sage_nav.geometry import Array
from sage_nav.scene.assets import Asset, SourceMesh
from sage_nav.scene.disk.manifest import FORMAT_VERSION, ScaleSource
from sage_nav.scene.edits import Edit
from sage_nav.scene.embeddings import Embeddings
from sage_nav.scene.floor_grid import FloorGrid
from sage_nav.scene.passages import Door, Stairway
from sage_nav.scene.things import Region, SceneObject
from sage_nav.splats import Gaussians


@dataclass(frozen=True)
class SceneMap:
    objects: tuple[SceneObject, ...] = ()
    regions: tuple[Region, ...] = ()
    floors: tuple[FloorGrid, ...] = ()  # by floor number; empty for a map made of labels alone
    # Nodes are ids. Each edge has a `kind`: "adjacent" (region-region, with `length_m` and `via`, the x, y
    # of the passage), "stairway" (region-region, with `length_m`), "contains" (region-object) or
    # "traversable" (object-object, with `length_m`).
    graph: nx.Graph = field(default_factory=nx.Graph)
    embeddings: Embeddings | None = None
    map_from_source: Array = field(default_factory=lambda: np.eye(4))
    map_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    gaussian_count: int = 0
    read_gaussians: Callable[[], Gaussians] | None = None  # navigation needs none, so they load on demand
    doors: tuple[Door, ...] = ()
    stairways: tuple[Stairway, ...] = ()
    edits: tuple[Edit, ...] = ()  # oldest first; the objects, regions and doors already show them
    scale_source: ScaleSource | None = None  # None unless it was built from colour alone
    format_version: int = FORMAT_VERSION  # that it was stored in; a save writes the newest
    assets: tuple[Asset, ...] = ()  # the objects that physics moves
    read_meshes: Callable[[], tuple[SourceMesh, ...]] | None = None  # of a map made from a mesh world

    @cached_property
    def gaussians(self) -> Gaussians | None:
        return self.read_gaussians() if self.read_gaussians else None

    @cached_property
    def meshes(self) -> tuple[SourceMesh, ...]:
        return self.read_meshes() if self.read_meshes else ()

    def floor_numbers(self) -> list[int]:
        """Labels may name a floor that has no grid."""
        labelled = {item.floor for item in self.objects} | {region.floor for region in self.regions}
        return sorted({0, *range(len(self.floors)), *labelled})

    def ground_floor(self) -> FloorGrid:
        """The grid that a robot drives on. Raises BadInput for a map made of labels alone."""
        if not self.floors:
            raise BadInput("this map has labels but no floor grid, so a robot cannot drive on it")
        return self.floors[0]
