"""A texture atlas for a closed mesh, which leaves it closed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image
from scipy import ndimage

from sage_nav.geometry import Array
from sage_nav.geometry.groups import components, group_means, unit
from sage_nav.worlds.world import Surface

if TYPE_CHECKING:
    from trimesh import Trimesh

_TEXELS, _FINEST_M = 120_000, 0.004
_GUTTER = 2  # texels
_SEAM_M = 1e-4


def textured(mesh: Trimesh, colors_at: Callable[[Array], Array]) -> Surface:
    """A chart is a connected part that faces along one axis, seen along that axis."""
    texel_m = max(float(np.sqrt(mesh.area / _TEXELS)), _FINEST_M)
    normals = mesh.vertex_normals[mesh.faces].sum(axis=1)
    sides = np.hstack([normals, -normals]).argmax(axis=1)
    joined = np.equal(*sides[mesh.face_adjacency.T])
    charts = components(mesh.face_adjacency[joined], len(mesh.faces))
    faces, originals = _cut(mesh, joined)

    chart_of, side_of = np.empty((2, len(originals)), int)
    chart_of[faces], side_of[faces] = charts[:, None], sides[:, None]
    points, across = mesh.vertices[originals], (side_of[:, None] + (1, 2)).astype(int) % 3
    texels = _packed(np.take_along_axis(points, across, 1) / texel_m, chart_of)
    picture = _baked(texels[faces], mesh.triangles, colors_at, round(mesh.area / texel_m**2))
    uv = (texels + 0.5) / picture.size * (1, -1) + (0, 1)
    return _sewn(mesh, Surface(points, faces, np.ones(3), picture, uv), originals)


def _cut(mesh: Trimesh, joined: Array) -> tuple[Array, Array]:
    """Faces [F, 3] that share vertices only across the joined edges, and each new vertex's original [V]."""
    pairs, edges = mesh.face_adjacency[joined], mesh.face_adjacency_edges[joined]
    places = (mesh.faces[pairs][:, None] == edges[:, :, None, None]).argmax(axis=3)  # [E, end, face]
    corners = components((3 * pairs[:, None] + places).reshape(-1, 2), mesh.faces.size)
    originals = np.empty(corners.max() + 1, int)
    originals[corners] = mesh.faces.ravel()
    return corners.reshape(-1, 3), originals


def _packed(texels: Array, charts: Array) -> Array:
    """[V, 2] with the charts on shelves, the tallest first."""
    low, high = np.full((charts.max() + 1, 2), np.inf), np.full((charts.max() + 1, 2), -np.inf)
    np.minimum.at(low, charts, texels)
    np.maximum.at(high, charts, texels)
    sizes = np.ceil(high - low) + 2 * _GUTTER
    width = max(np.sqrt(sizes.prod(axis=1).sum()), sizes[:, 0].max())
    x = y = bottom = 0.0
    for chart in np.argsort(-sizes[:, 1]):
        if x + sizes[chart, 0] > width:
            x, y = 0.0, bottom
        low[chart] -= x + _GUTTER, y + _GUTTER
        x, bottom = x + sizes[chart, 0], max(bottom, y + sizes[chart, 1])
    return texels - low[charts]


def _baked(texels: Array, triangles: Array, colors_at: Callable[[Array], Array], count: int) -> Image.Image:
    """From the corners of each face, in the atlas [F, 3, 2] and in space [F, 3, 3]."""
    weights = np.random.default_rng(0).dirichlet(np.ones(3), 2 * count // len(texels) + 2)
    cols, rows = np.rint(weights @ texels).astype(int).reshape(-1, 2).T
    shape = rows.max() + _GUTTER + 1, cols.max() + _GUTTER + 1
    points, hit = np.zeros((*shape, 3)), np.zeros(shape, bool)
    points[rows, cols], hit[rows, cols] = (weights @ triangles).reshape(-1, 3), True
    rgb = np.zeros((*shape, 3), np.uint8)
    rgb[hit] = (255 * colors_at(points[hit])).round()
    nearest = ndimage.distance_transform_edt(~hit, return_distances=False, return_indices=True)
    return Image.fromarray(rgb[tuple(nearest)])


def _sewn(mesh: Trimesh, cut: Surface, originals: Array) -> Surface:
    """Each chart draws back from its seams by a hair, and a strip joins it to the mesh's own edge.

    Tools that do not weld vertices of different texture coordinates then still find the mesh watertight.
    """
    assert cut.uv is not None
    edges = cut.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    count = len(originals)
    rims = edges[~np.isin(edges @ (count, 1), edges @ (1, count))]
    on_rim = np.unique(rims)
    _, first, seam = np.unique(originals[on_rim], return_index=True, return_inverse=True)
    seam_of = np.zeros(count, int)
    seam_of[on_rim] = count + seam
    (a, b), (seam_a, seam_b) = rims.T, seam_of[rims.T]
    strips = np.vstack([np.column_stack([b, a, seam_a]), np.column_stack([b, seam_a, seam_b])])
    inward = unit(group_means(cut.faces.ravel(), mesh.triangles_center.repeat(3, axis=0)) - cut.vertices)
    points = cut.vertices + _SEAM_M * inward * (seam_of > 0)[:, None]
    return Surface(
        np.vstack([points, cut.vertices[on_rim[first]]]),
        np.vstack([cut.faces, strips]),
        cut.color,
        cut.texture,
        np.vstack([cut.uv, cut.uv[on_rim[first]]]),
    )
