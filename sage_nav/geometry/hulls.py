"""Convex hulls, each given by its corners [K, 3]."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import scipy

from sage_nav.geometry.poses import Array


def hull_faces(corners: Array) -> Array:
    """[F, 3] triangles, anticlockwise seen from outside."""
    hull = scipy.spatial.ConvexHull(corners)
    a, b, c = corners[hull.simplices].swapaxes(0, 1)
    inward = np.einsum("fd,fd->f", np.cross(b - a, c - a), hull.equations[:, :3]) < 0
    return np.where(inward[:, None], hull.simplices[:, ::-1], hull.simplices)


def solid_moments(hulls: Sequence[Array]) -> tuple[float, Array, Array]:
    """Volume, centroid [3], and the inertia [3, 3] of one kilogram about it, of evenly filled hulls."""
    origin = hulls[0].mean(axis=0)
    tetrahedra = np.concatenate([corners[hull_faces(corners)] for corners in hulls]) - origin
    volumes, sums = np.linalg.det(tetrahedra) / 6, tetrahedra.sum(axis=1)
    shares = volumes / volumes.sum()
    centroid = shares @ sums / 4
    squares = np.einsum("t,tki,tkj->ij", shares, tetrahedra, tetrahedra)
    spread = (squares + np.einsum("t,ti,tj->ij", shares, sums, sums)) / 20 - np.outer(centroid, centroid)
    return float(volumes.sum()), origin + centroid, np.trace(spread) * np.eye(3) - spread


def pack(parts: Sequence[Array]) -> tuple[Array, Array]:
    """Arrays [K, 3] of several lengths as one, and those lengths."""
    return np.concatenate(parts or [np.empty((0, 3))]), np.array([len(part) for part in parts], np.int64)


def unpack(rows: Array, lengths: Array) -> tuple[Array, ...]:
    return tuple(np.split(rows, np.cumsum(lengths))[:-1])
