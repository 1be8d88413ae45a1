"""The map (Gaussians, objects, regions, graph, grids) and its storage."""

from sage_nav.scene.embeddings import Embeddings
from sage_nav.scene.floor_grid import FREE, OCCUPIED, UNSEEN, FloorGrid
from sage_nav.scene.scene_map import SceneMap
from sage_nav.scene.things import Region, SceneObject

__all__ = ["FREE", "OCCUPIED", "UNSEEN", "Embeddings", "FloorGrid", "Region", "SceneMap", "SceneObject"]
