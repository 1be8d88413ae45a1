"""Finds the stairs and ramps that lead from one level of ground to another."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage
from scipy.sparse import csgraph

from sage_nav.geometry import Array, arc_lengths
from sage_nav.geometry.groups import components, group_members, unit
from sage_nav.mapping.surface.footholds import FOOTHOLD_M, Footholds, link_lengths
from sage_nav.mapping.surface.ground import Ground
from sage_nav.robots import load_robot
from sage_nav.scene import FREE, FloorGrid, Stairway

_LEAST_RISE_M = 0.25  # one step is a matter for the robot's `max_step_m`
_LOWEST_RISER_M = 0.08
_NARROWEST_M = 0.45
_RUN_OUT_M = 0.6  # from the last step to the spot at the foot or the head
_SEARCH_M = 1.3
_ROOMY_M = 0.5  # round that spot


def find_stairways(ground: Ground, floors: Sequence[FloorGrid]) -> list[Stairway]:
    footholds, floor_of = ground.footholds, _floors_of(ground)
    stairways: list[Stairway] = []
    for flight in _flights(footholds, floor_of >= 0):
        lower, upper = floor_of[flight[[0, -1]]].tolist()
        line = _smoothed(footholds.points[flight])
        foot, head = _run_out(line[::-1], floors[lower]), _run_out(line, floors[upper])
        # Margins are measured from the middle of the outermost footholds, which lie a little inside the edge.
        width_m = 2 * float(np.percentile(footholds.margins_m[flight], 25)) + 2.5 * FOOTHOLD_M
        if foot is not None and head is not None and width_m > _NARROWEST_M:
            has_risers = (np.abs(np.diff(footholds.z[flight])) > _LOWEST_RISER_M).any()
            stairways.append(
                Stairway(
                    id=f"stairway_{len(stairways) + 1}",
                    kind="stairs" if has_risers else "ramp",
                    lower_floor=lower,
                    upper_floor=upper,
                    path=np.vstack([foot, line, head]).round(3).tolist(),
                    width_m=round(width_m, 2),
                )
            )
    return stairways


def _floors_of(ground: Ground) -> Array:
    """[N] the storey whose ground each foothold is, or -1."""
    cells, floor_of = ground.flat_cells(ground.footholds.points), np.full(len(ground.footholds.z), -1)
    for floor, storey in enumerate(ground.storeys):
        is_level = np.abs(ground.footholds.z - storey.z.ravel()[cells]) < ground.roughness_m
        floor_of[is_level & ndimage.maximum_filter(storey.seen, 3).ravel()[cells]] = floor
    return floor_of


def _flights(footholds: Footholds, on_ground: Array) -> Iterator[Array]:
    """Chains of footholds along the middle of the way, each from the ground up to higher ground."""
    steps = footholds.steps[~on_ground[footholds.steps].all(axis=1)]
    ends_on_ground = on_ground[steps]
    pieces = components(steps[~ends_on_ground.any(axis=1)], len(on_ground))
    numbers, piece_of_step = np.unique(
        pieces[np.where(ends_on_ground[:, 0], *steps.T[::-1])], return_inverse=True
    )
    for own in group_members(piece_of_step, len(numbers)):
        members, links = np.unique(steps[own].ravel(), return_inverse=True)
        links, z = links.reshape(-1, 2), footholds.z[members]
        landings = np.flatnonzero(on_ground[members])
        landings = landings[np.argsort(z[landings])]
        levels = np.split(landings, np.flatnonzero(np.diff(z[landings]) > _LEAST_RISE_M) + 1)
        for low, high in itertools.pairwise(levels):
            weights = 1 / footholds.margins_m[members][links].mean(axis=1) ** 2
            graph = link_lengths(footholds.points[members], links, weights)
            costs, before, _ = csgraph.dijkstra(graph, False, low, return_predecessors=True, min_only=True)
            chain = [high[costs[high].argmin()]]
            while before[chain[-1]] >= 0:
                chain.append(before[chain[-1]])
            yield members[chain[::-1]]


def _smoothed(points: Array) -> Array:
    """[K, 3] about 0.25 m apart, without the grid's zigzag."""
    along_m = arc_lengths(points)
    at_m = np.linspace(0, along_m[-1], round(along_m[-1] / 0.25) + 2)
    reach = min(3, len(points) - 1)
    padded = np.pad(points, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    smooth = ndimage.uniform_filter1d(padded, 2 * reach + 1, axis=0)[reach:-reach]
    return np.column_stack([np.interp(at_m, along_m, column) for column in smooth.T])


def _run_out(line: Array, grid: FloorGrid) -> Array | None:
    """x, y, z of a roomy free spot straight on from the line's end, or as nearly so as there is one."""
    frame, end_xy = grid.frame, line[-1, :2]
    ahead = unit(end_xy - line[max(len(line) - 4, 0), :2])
    free = grid.cells(load_robot().model_copy(update={"climbs_stairs": True})) == FREE
    cells = np.argwhere(free)
    offsets = frame.center_of(cells) - end_xy
    near = (np.linalg.norm(offsets, axis=1) < _SEARCH_M) & (offsets @ ahead > 0)
    cells, offsets = cells[near], offsets[near]
    on_the_way = frame.cell_of(end_xy + np.linspace(0.3, 1, 20)[:, None, None] * offsets)
    in_reach = free[on_the_way[..., 0], on_the_way[..., 1]].all(axis=0)
    if not in_reach.any():
        return None
    room_m = ndimage.distance_transform_edt(free, frame.resolution_m)[tuple(cells.T)]
    costs = np.linalg.norm(offsets - _RUN_OUT_M * ahead, axis=1) + 4 * (_ROOMY_M - room_m).clip(0)
    best = cells[np.where(in_reach, costs, np.inf).argmin()]
    return np.append(frame.center_of(best), grid.floor_z[tuple(best)])
