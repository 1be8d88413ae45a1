"""All that does not move, as one mesh: the zero level of a TSDF of rendered depth (GASE, section 3.2)."""

from __future__ import annotations

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from sage_nav.errors import require
from sage_nav.geometry import Array
from sage_nav.geometry.groups import components, group_members, renumber
from sage_nav.mapping.progress import Progress
from sage_nav.mapping.sources.bare.facets import even_sample
from sage_nav.mapping.sources.bare.views import DepthCamera, look_around
from sage_nav.scene import SceneMap
from sage_nav.settings import Device
from sage_nav.twin.spot import gaussians_of, movable_rows, object_rows, surface_discs
from sage_nav.twin.tsdf import fused_distances, zero_level
from sage_nav.worlds.reading import world_from_up
from sage_nav.worlds.world import Surface, join

VOXEL_M = 0.04
_BAND = 2  # voxels on each side of a surface
_BLOCK = 64  # voxels a side, so that memory follows the surface and not the building's volume
_SMALLEST_PIECE = 100  # faces
_GAMMA = 2.2  # glTF's vertex colours are linear


def background_glb(scene: SceneMap, device: Device, progress: Progress | None = None) -> bytes:
    """In the map frame but Y-up, as glTF prescribes, with a colour for each vertex."""
    gaussians = gaussians_of(scene)
    discs = surface_discs(gaussians.take(~np.isin(object_rows(gaussians), movable_rows(scene))))
    views = look_around(discs, DepthCamera(discs, device), progress)

    blocks = _blocks_near(np.rint(even_sample(discs, VOXEL_M).points / VOXEL_M).astype(int))
    voxels = np.vstack([corner + cells for corner, cells in blocks])
    distances = fused_distances((voxels * VOXEL_M).astype(np.float32), views, _BAND * VOXEL_M)
    shares = np.split(distances, np.cumsum([len(cells) for _, cells in blocks]))
    parts = [_meshed(*block, share) for block, share in zip(blocks, shares, strict=False)]

    mesh = require("trimesh", "twin").Trimesh(*join(parts))  # welds the blocks
    pieces = components(mesh.edges, len(mesh.vertices))[mesh.faces[:, 0]]
    mesh.update_faces((np.bincount(pieces) >= _SMALLEST_PIECE)[pieces])
    mesh.remove_unreferenced_vertices()
    nearest = cKDTree(discs.means, balanced_tree=False).query(mesh.vertices, workers=-1)[1]
    mesh.visual.vertex_colors = discs.base_colors[nearest] ** _GAMMA
    return mesh.apply_transform(world_from_up("y").T).export(file_type="glb")


def _blocks_near(cells: Array) -> list[tuple[Array, Array]]:
    """Each block's first voxel, and those [K, 3] in it that are near a cell. Blocks share their borders."""
    reach = np.array(np.meshgrid(*[(-_BAND - 1, _BAND)] * 3)).reshape(3, -1).T
    homes = (cells[:, None] + reach).reshape(-1, 3) // _BLOCK
    numbers = renumber(np.ravel_multi_index(tuple((homes - homes.min(axis=0)).T), np.ptp(homes, axis=0) + 1))
    blocks = []
    for members in group_members(numbers, numbers.max() + 1):
        corner, near = homes[members[0]] * _BLOCK, np.zeros((_BLOCK + 1 + 2 * _BAND,) * 3, bool)
        near[tuple((cells[members // len(reach)] - corner + _BAND).T)] = True
        inner = ndimage.maximum_filter(near, 2 * _BAND + 1)[(slice(_BAND, -_BAND),) * 3]
        blocks.append((corner, np.argwhere(inner).astype(np.int8)))
    return blocks


def _meshed(corner: Array, cells: Array, distances: Array) -> Surface:
    field = np.full((_BLOCK + 1,) * 3, np.nan, np.float32)
    field[tuple(cells.T)] = distances
    vertices, faces = zero_level(field)
    return Surface((corner + vertices) * VOXEL_M, faces)
