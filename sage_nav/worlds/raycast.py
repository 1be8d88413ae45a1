"""Rays against a world's triangles, with Embree."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sage_nav.errors import require
from sage_nav.geometry import Array, Frame, Intrinsics
from sage_nav.worlds.world import World

if TYPE_CHECKING:
    from sage_nav.worlds.shading import Shader

_CUT_OUT_LAYERS = 8  # behind this many holes, such as those between leaves, a surface is solid
_STEP_PAST_HOLE = 1e-3


class Hits(NamedTuple):
    distances: Array  # [N] in lengths of the ray's direction; inf for a miss
    triangles: Array  # [N] into World.triangles; -1 for a miss
    u: Array  # [N] weight of the triangle's second corner
    v: Array  # [N] and of its third


class RayCaster:
    """Both sides of every triangle are solid, glass included."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._center = world.bounds.mean(axis=0)  # Embree is single precision
        corners = (world.triangles - self._center).reshape(-1, 3).astype(np.float32)
        self._scene = require("embreex.rtcore_scene", "worlds").EmbreeScene(robust=True)
        faces = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
        require("embreex.mesh_construction", "worlds").TriangleMesh(self._scene, corners, faces)
        self.cast(self._center, (0, 0, 1))  # the first ray builds the tree, which threads must not race for
        counts = [sum(len(surface.faces) for surface in instance.surfaces) for instance in world.instances]
        id_type = np.int16 if len(counts) < 2**15 else np.int32
        self._instance_of_triangle = np.r_[np.repeat(np.arange(len(counts)), counts), -1].astype(id_type)

    def cast(self, origins: ArrayLike, directions: ArrayLike) -> Array:
        """Distances [...] along unit directions [..., 3] from origins [..., 3], broadcast; inf for a miss."""
        shape = np.broadcast_shapes(np.shape(origins), np.shape(directions))[:-1]
        return self.intersect(origins, directions).distances.reshape(shape)

    def intersect(self, origins: ArrayLike, directions: ArrayLike) -> Hits:
        """The first triangle on each ray, with the rays flattened."""
        rays = np.broadcast_arrays(
            (np.asarray(origins) - self._center).astype(np.float32), np.asarray(directions, np.float32)
        )
        found = self._scene.run(*(np.array(part, order="C").reshape(-1, 3) for part in rays), output=1)
        distances = np.where(found["primID"] < 0, np.float32(np.inf), found["tfar"])
        return Hits(distances, found["primID"], found["u"], found["v"])

    def render(self, world_from_camera: Array, intrinsics: Intrinsics) -> Frame:
        """A view in which a point has the same colour from wherever it is seen."""
        eye = world_from_camera[:3, 3]
        # Not a matrix product: that wakes BLAS threads, which then spin beside the ray casting.
        rotation = world_from_camera[:3, :3].astype(np.float32)
        rays = np.einsum("dk,kn->dn", rotation, _camera_rays(intrinsics)).T.copy()
        hits = self.intersect(eye, rays)  # the rays have z = 1, so distance is depth
        rgba = self._shader.shade(hits, eye, rays, intrinsics.fx)
        for _ in range(_CUT_OUT_LAYERS):
            holes = np.flatnonzero(rgba[:, 3] < 128)
            if not len(holes):
                break
            passed = hits.distances[holes] + _STEP_PAST_HOLE
            behind = self.intersect(eye + rays[holes] * passed[:, None], rays[holes])
            behind.distances[:] += passed
            rgba[holes] = self._shader.shade(behind, eye, rays[holes], intrinsics.fx)
            for column, values in zip(hits, behind, strict=True):
                column[holes] = values
        shape = intrinsics.height, intrinsics.width
        return Frame(
            rgb=np.ascontiguousarray(rgba[:, :3]).reshape(*shape, 3),
            depth_m=np.where(hits.triangles < 0, np.float32(0), hits.distances).reshape(shape),
            intrinsics=intrinsics,
            world_from_camera=world_from_camera,
            instance_ids=self._instance_of_triangle[hits.triangles].reshape(shape),
        )

    @cached_property
    def _shader(self) -> Shader:
        from sage_nav.worlds.shading import Shader

        return Shader(self.world)


@lru_cache(maxsize=4)
def _camera_rays(intrinsics: Intrinsics) -> Array:
    """[3, H * W]"""
    return intrinsics.rays().reshape(-1, 3).T.copy()
