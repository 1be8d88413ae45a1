"""The planner's speed and the quality of its routes.

    SAGE_NAV_DATA=... python -m benchmarks.planner [--quick] [--map warehouse] [--seed 0]

`grid_search`: 200 seeded routes between random connected cells of one of Nav2's example maps. The planner's
search and pyastar2d get the same float32 cell weights (those of the diff_drive robot), eight-connected, and
take turns on each route. Costs are step length times the mean weight of the step's two cells, and are
compared with the optimum from scikit-image's Dijkstra (MCP_Geometric). The planner's set-up, which pyastar2d
does not have, is given apart, and `speedup_with_setup` charges it to these routes. Constants were tuned on
`--map depot` and on seeds other than 0.

`whole_plan`: Planner.plan, warm, from random starts to random objects of a generated building: a lattice of
5 m rooms with doors in most walls, at 5 cm, with 2,000 boxes on 60 x 60 m, and again at ten times the area.

Times are this thread's CPU time, after the kernels are compiled.
"""

import argparse
import json
import os
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pyastar2d
from skimage.graph import MCP_Geometric

from sage_nav.errors import Unreachable
from sage_nav.geometry import GridFrame, Pose2D, path_length
from sage_nav.planning import Planner
from sage_nav.planning.free_space import FreeSpace
from sage_nav.planning.search import GridSearch
from sage_nav.robots import load_robot
from sage_nav.scene import FloorGrid, Region, SceneMap, SceneObject, read_nav2_map

ROBOT = load_robot("diff_drive")
ROOM_M, CELL_M, BOXES_PER_ROOM = 5.0, 0.05, 14


def timed(function, *args, **options):
    """A call's result, and its milliseconds."""
    began = time.thread_time()
    result = function(*args, **options)
    return result, (time.thread_time() - began) * 1000


def spread(values):
    return {
        "mean": np.mean(values),
        "median": np.median(values),
        "p95": np.percentile(values, 95),
        "max": max(values),
    }


def route_cost(weights, cells):
    along = weights[tuple(cells.T)].astype(float)
    return float(np.hypot(*np.diff(cells, axis=0).T) @ (along[1:] + along[:-1]) / 2)


def largest_part(search):
    """[N, 2] the cells of the largest connected part."""
    cells = np.argwhere(np.isfinite(search.weights))
    parts = search.component_of(cells)
    return cells[parts == np.bincount(parts).argmax()]


def grid_search(name, routes, seed):
    grid = read_nav2_map(Path(os.environ["SAGE_NAV_DATA"]) / "nav2_maps" / f"{name}.yaml")
    weights = FreeSpace(grid.frame, grid.cells(ROBOT), ROBOT.radius_m).search.weights.copy()
    search, setup_ms = timed(GridSearch, weights)
    pairs = np.random.default_rng(seed).choice(largest_part(search), (routes, 2))
    search.route(pairs[0, :1], pairs[0, 1:])
    dijkstra = MCP_Geometric(weights.astype(float))
    ours_ms, theirs_ms, ours_excess, theirs_excess = [], [], [], []
    for start, goal in pairs:
        best = dijkstra.find_costs([start], [goal])[0][tuple(goal)]
        cells, ms = timed(search.route, start[None], goal[None])
        ours_ms.append(ms)
        ours_excess.append(100 * (route_cost(weights, cells) / best - 1))
        cells, ms = timed(pyastar2d.astar_path, weights, tuple(start), tuple(goal), allow_diagonal=True)
        theirs_ms.append(ms)
        theirs_excess.append(100 * (route_cost(weights, cells) / best - 1))
    return {
        "benchmark": "grid_search",
        "map": name,
        "routes": routes,
        "setup_ms": setup_ms,
        "ms": spread(ours_ms),
        "pyastar2d_ms": spread(theirs_ms),
        "speedup": sum(theirs_ms) / sum(ours_ms),
        "speedup_with_setup": sum(theirs_ms) / (sum(ours_ms) + setup_ms),
        "percent_over_dijkstra": spread(ours_excess),
        "pyastar2d_percent_over_dijkstra": spread(theirs_excess),
    }


def building(side, rng):
    """A square of `side` by `side` furnished rooms."""
    per_room = round(ROOM_M / CELL_M)
    frame = GridFrame(0.0, 0.0, CELL_M, side * per_room + 2, side * per_room + 2)
    on_wall = np.arange(frame.rows) % per_room < 2
    wall, graph = on_wall[:, None] | on_wall, nx.Graph()
    for a, b in nx.grid_2d_graph(side, side).edges:
        if rng.random() < 0.8:
            row, col, at = b[0] * per_room, b[1] * per_room, rng.integers(10, per_room - 28)
            wall[
                np.s_[row : row + 2, col + at : col + at + 18]
                if a[1] == b[1]
                else np.s_[row + at : row + at + 18, col : col + 2]
            ] = False
            graph.add_edge(str(a), str(b), kind="adjacent", length_m=ROOM_M)
    obstacle_m = np.full(frame.shape, np.inf, np.float32)
    objects, regions = [], []
    for room in np.ndindex(side, side):
        corner = np.array(room[::-1]) * ROOM_M
        outline = corner + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * ROOM_M
        regions.append(Region(id=str(room), label="room", polygon=outline.tolist()))
        for _ in range(BOXES_PER_ROOM):
            center, size = corner + rng.uniform(0.5, ROOM_M - 0.4, 2), rng.uniform(0.1, 0.6, 2)
            low, high = frame.cell_of([center - size / 2, center + size / 2])
            obstacle_m[low[0] : high[0] + 1, low[1] : high[1] + 1] = 0.0
            objects.append(
                SceneObject(
                    id=f"box_{len(objects)}",
                    label="box",
                    center=(*center, 0.4),
                    size=(*size, 0.8),
                    region=str(room),
                )
            )
    grid = FloorGrid(frame, np.zeros_like(obstacle_m), obstacle_m, obstacle_m, wall)
    return SceneMap(tuple(objects), tuple(regions), (grid,), graph)


def whole_plan(side, routes, seed):
    rng = np.random.default_rng(seed)
    scene = building(side, rng)
    grid = scene.floors[0]
    places = largest_part(FreeSpace(grid.frame, grid.cells(ROBOT), ROBOT.radius_m).search)
    planner, setup_ms = timed(Planner, scene, ROBOT)

    def length_m(start, target):
        try:
            return path_length(planner.plan(Pose2D(*start), target))
        except Unreachable:
            return np.nan

    starts = grid.frame.center_of(rng.choice(places, routes))
    errands = [(start, scene.objects[rng.integers(len(scene.objects))]) for start in starts]
    for errand in errands[:5]:
        length_m(*errand)
    lengths_m, ms = np.array([timed(length_m, *errand) for errand in errands]).T
    return {
        "benchmark": "whole_plan",
        "side_m": side * ROOM_M,
        "objects": len(scene.objects),
        "routes": routes,
        "unreachable": int(np.isnan(lengths_m).sum()),
        "mean_length_m": np.nanmean(lengths_m),
        "setup_ms": setup_ms,
        "ms": spread(ms),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--map", default="warehouse")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    routes = 20 if options.quick else 200
    print(json.dumps(grid_search(options.map, routes, options.seed)), flush=True)
    for side in (12,) if options.quick else (12, 38):
        print(json.dumps(whole_plan(side, routes, options.seed)), flush=True)


if __name__ == "__main__":
    main()
