"""The map (Gaussians, objects, regions, graph, grids) and its storage."""

from sage_nav.scene.assets import Asset
from sage_nav.scene.contents import Labels
from sage_nav.scene.disk.folder import check_destination
from sage_nav.scene.disk.manifest import FORMAT_VERSION
from sage_nav.scene.disk.notebook import Notebook
from sage_nav.scene.disk.revision import Revision
from sage_nav.scene.disk.storage import load_geometry, load_map, save_map
from sage_nav.scene.edits import Edit
from sage_nav.scene.embeddings import Embeddings
from sage_nav.scene.floor_grid import FREE, OCCUPIED, UNSEEN, FloorGrid
from sage_nav.scene.formats.labels import read_labels
from sage_nav.scene.formats.nav2 import read_nav2_map
from sage_nav.scene.notes import Notes
from sage_nav.scene.passages import Door, Stairway
from sage_nav.scene.pictures.top_down import draw_semantic_map, semantic_map
from sage_nav.scene.scene_map import SceneMap
from sage_nav.scene.things import Region, SceneObject, new_ids, shape_of, with_zones

__all__ = [
    "FORMAT_VERSION",
    "FREE",
    "OCCUPIED",
    "UNSEEN",
    "Asset",
    "Door",
    "Edit",
    "Embeddings",
    "FloorGrid",
    "Labels",
    "Notebook",
    "Notes",
    "Region",
    "Revision",
    "SceneMap",
    "SceneObject",
    "Stairway",
    "check_destination",
    "draw_semantic_map",
    "load_geometry",
    "load_map",
    "new_ids",
    "read_labels",
    "read_nav2_map",
    "save_map",
    "semantic_map",
    "shape_of",
    "with_zones",
]
