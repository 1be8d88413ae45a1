"""The planes that an object hides part of: the floor, the top that it stands on, the walls behind it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from sage_nav.geometry import Array, Frame, invert, transform_points
from sage_nav.geometry.groups import unit
from sage_nav.mapping.sources.bare.facets import Sample, even_sample
from sage_nav.mapping.surface.sightlines import PointIndex
from sage_nav.twin.spot import Spot, object_rows
from sage_nav.twin.tsdf import sight

CONTEXT_M = 0.6  # around the object
TOUCH_M = 0.08
_SPACING_M, FLAT_M, _PARALLEL = 0.03, 0.02, 0.85
_MOST_PLANES, _TRIALS, _SMALLEST_M2 = 10, 100, 0.03
_LEVEL_Z, _UPRIGHT_Z = 0.95, 0.45  # of a normal
_FARTHEST_M, DEEPEST_M = 0.35, 0.05  # from a plane, and through it
_OVERREACH_M = 0.15  # an object found from pixels may include some of what is behind it
_LONGEST_LEGS_M = 0.6
_LEAST_COVER = 0.35
_LOWEST_CEILING_M = 1.9


@dataclass(frozen=True, eq=False)
class Backing:
    map_from_plane: Array  # [4, 4]; the plane's z is its normal, and points to the object
    gap_m: float  # to the object
    extent: shapely.Polygon = field(default_factory=shapely.Polygon)  # in the plane, with its hidden part
    backs_most: bool = False  # of the object's outline

    @property
    def normal(self) -> Array:
        return self.map_from_plane[:3, 2]

    @property
    def is_level(self) -> bool:
        return bool(abs(self.normal[2]) > _LEVEL_Z)

    def local(self, points: Array) -> Array:
        return transform_points(invert(self.map_from_plane), points)

    def heights_m(self, points: Array) -> Array:
        return (points - self.map_from_plane[:3, 3]) @ self.normal

    def holds(self, points: Array, normals: Array, within_m: float, parallel: float = _PARALLEL) -> Array:
        """[N] whether pieces of surface lie in the plane."""
        return (np.abs(self.heights_m(points)) < within_m) & (np.abs(normals @ self.normal) > parallel)

    def dropped(self, points: Array) -> Array:
        """The nearest points of the plane."""
        return points - self.heights_m(points)[:, None] * self.normal


def find_backings(spot: Spot, views: Sequence[Frame]) -> list[Backing]:
    center, (eyes, shown) = np.median(spot.points, axis=0), _vantage_points(spot, views)
    ground_z, near = _ground_z(spot, center), spot.within(spot.discs.means, CONTEXT_M + _FARTHEST_M / 2)
    planes = list(_planes(even_sample(spot.discs.take(~spot.own & near), _SPACING_M)))
    on_ground = (
        p for p, normal in planes if normal[2] > _LEVEL_Z and abs(p[:, 2].mean() - ground_z) < DEEPEST_M
    )
    floor = next(on_ground, None)  # the largest; another may be the plinth of a table
    if floor is None:
        planes.append((floor := np.array([[*center[:2], ground_z]] * 2), np.array([0.0, 0.0, 1.0])))
    backings = []
    for points, normal in planes:
        middle, is_level = points.mean(axis=0), normal[2] > _LEVEL_Z
        is_ceiling = middle[2] > max(center[2], ground_z + _LOWEST_CEILING_M)
        # A wall faces those who see the object. The fronts of its neighbours in a row then have it behind.
        if is_ceiling if is_level else np.sign((eyes - middle) @ normal) @ shown < 0:
            normal = -normal
        heights_m = (spot.points - middle) @ normal
        gap_m, edge_m, body_m = np.percentile(heights_m, (0.1, 2, 30)).tolist()
        is_behind = edge_m > -DEEPEST_M or (edge_m > -_OVERREACH_M and body_m > 0)
        if is_behind and gap_m < (_LONGEST_LEGS_M if is_level else _FARTHEST_M):
            backing = Backing(_frame(middle, normal), gap_m)
            outline = outline_on(backing, spot)
            extent = (
                outline.buffer(2 * CONTEXT_M)
                if points is floor
                else _extent(backing, points, outline, spot, ground_z)
            )
            if backed_m2 := (extent & outline).area:
                backings.append(replace(backing, extent=extent, backs_most=backed_m2 > 0.6 * outline.area))
    return [each for each in backings if each.is_level or on_this_side(each.map_from_plane[:3, 3], backings)]


def on_this_side(points: Array, backings: Sequence[Backing]) -> Array:
    """[...] whether no wall is between points [..., 3] and the object."""
    near = np.ones(points.shape[:-1], bool)
    for wall in (each for each in backings if each.backs_most and not each.is_level):
        near &= wall.heights_m(points) > -DEEPEST_M
    return near


def outline_on(backing: Backing, spot: Spot) -> shapely.Geometry:
    return shapely.linestrings(backing.local(spot.points)[:, :2]).convex_hull


def _ground_z(spot: Spot, center: Array) -> float:
    around = center[:2] + np.mgrid[-1.5:1.5:0.1, -1.5:1.5:0.1].reshape(2, -1).T
    seen = spot.grid.frame.values_at(~np.isnan(spot.grid.floor_z), around)
    levels_z = spot.grid.frame.values_at(spot.grid.floor_z, around[seen])
    return float(np.median(levels_z)) if seen.any() else spot.grid.level_z


def _vantage_points(spot: Spot, views: Sequence[Frame]) -> tuple[Array, Array]:
    """The views' eyes [V, 3], and how much of the object each sees [V]."""
    index = PointIndex(spot.points[::4])
    shown = [(np.abs(sight(index, view)[2]) < _SPACING_M).sum() for view in views]
    return np.reshape([view.world_from_camera[:3, 3] for view in views], (-1, 3)), np.array(shown)


def _planes(sample: Sample) -> Iterator[tuple[Array, Array]]:
    """RANSAC for level and upright ones, the largest first: the points [K, 3] of each, and its normal."""
    rng, slopes = np.random.default_rng(0), np.abs(sample.normals[:, 2])
    usable = (slopes > _PARALLEL) | (slopes < 1.3 * _UPRIGHT_Z)
    points, normals = sample.points[usable], sample.normals[usable]
    fewest = _SMALLEST_M2 / _SPACING_M**2
    for _ in range(_MOST_PLANES):
        if len(points) < fewest:
            return
        trials = rng.integers(len(points), size=_TRIALS)
        fits = _fits(points, normals, points[trials], normals[trials])
        inliers = fits[:, fits.sum(axis=0).argmax()]
        for _ in range(3):
            if inliers.sum() < fewest:
                return
            normal = np.linalg.eigh(np.cov(points[inliers].T))[1][:, 0]
            found = points[inliers]
            inliers = _fits(points, normals, found.mean(axis=0)[None], normal[None])[:, 0]
        if not _UPRIGHT_Z < abs(normal[2]) < _LEVEL_Z:
            yield found, normal * np.copysign(1, normal[2])
        left = np.abs((points - found.mean(axis=0)) @ normal) > DEEPEST_M  # its noise is no second plane
        points, normals = points[left], normals[left]


def _fits(points: Array, normals: Array, origins: Array, axes: Array) -> Array:
    """[N, K] whether each piece of surface lies in each plane."""
    heights_m = points @ axes.T - (origins * axes).sum(axis=1)
    return (np.abs(heights_m) < FLAT_M) & (np.abs(normals @ axes.T) > _PARALLEL)


def _frame(origin: Array, normal: Array) -> Array:
    """On an upright plane, y is up."""
    x = unit(np.cross((0, 1, 0) if abs(normal[2]) > _LEVEL_Z else (0, 0, 1), normal))
    return np.vstack([np.column_stack([x, np.cross(normal, x), normal, origin]), (0, 0, 0, 1)])


def _extent(
    backing: Backing, points: Array, outline: shapely.Geometry, spot: Spot, ground_z: float
) -> shapely.Polygon:
    """A top ends at its rim, and a wall reaches the ground. Legs in a row are no plane."""
    seen, origin_z = shapely.linestrings(backing.local(points)[:, :2]), backing.map_from_plane[2, 3]
    extent = seen.convex_hull if backing.is_level else seen.envelope
    if len(points) * _SPACING_M**2 < _LEAST_COVER * extent.difference(outline).area:
        return shapely.Polygon()
    if backing.is_level:
        return extent
    lying = ~spot.own & backing.holds(spot.discs.means, spot.normals, FLAT_M)
    if (object_rows(spot.discs) == -1)[lying].sum() < lying.sum() / 3:
        return shapely.Polygon()  # the faces of neighbours, which may end anywhere
    left, _, right, top = extent.bounds
    return shapely.box(left, ground_z - origin_z, right, top)
