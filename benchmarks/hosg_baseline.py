"""HOSG-Nav's planner (section 3.4.3 of the paper), as a baseline for other benchmarks.

A* on the region graph, then A* over object centres along traversable edges, with straight-line distance as
the heuristic. The paper does not say how the regions before the last are crossed; here the object search is
confined to the regions on the coarse route. The waypoints are object centres, so the path meets obstacles.
"""

import math

import networkx as nx
import numpy as np

from sage_nav.errors import Unreachable


def hosg_waypoints(scene, start, target):
    """[N, 2] the start, then the centres of the objects on the way to the target object."""
    things = {thing.id: thing for thing in scene.objects if thing.floor == target.floor}
    centers = {name: thing.center[:2] for name, thing in things.items()}
    centers |= {region.id: np.mean(region.polygon, axis=0) for region in scene.regions}

    def search(source, goal, kind, allowed):
        graph = nx.subgraph_view(
            scene.graph, filter_node=allowed, filter_edge=lambda a, b: scene.graph.edges[a, b]["kind"] == kind
        )
        try:
            return nx.astar_path(
                graph, source, goal, lambda a, b: math.dist(centers[a], centers[b]), "length_m"
            )
        except (nx.NetworkXNoPath, nx.NodeNotFound) as error:
            raise Unreachable(f"no chain of {kind} edges leads from {source} to {goal}") from error

    first = min(things.values(), key=lambda thing: math.dist(thing.center[:2], start[:2]))
    regions = {thing.region for thing in things.values()}
    if first.region and target.region:
        regions = {None, *search(first.region, target.region, "adjacent", lambda name: name not in things)}
    chain = search(
        first.id, target.id, "traversable", lambda name: name in things and things[name].region in regions
    )
    return np.array([start[:2], *(centers[name] for name in chain)])
