"""The poses that best satisfy measured motions, some of which are wrong."""

from __future__ import annotations

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from sage_nav.capture.odometry.alignment import Alignment
from sage_nav.capture.odometry.steps import adjoint, to_pose, to_step
from sage_nav.geometry import Array, invert

Edges = dict[tuple[int, int], Alignment]  # (a, b) with a < b

_DRIFT_M, _DRIFT_RAD = 0.15, 0.08  # allowed between any two views
_DRIFT, _DRIFT_RAD_PER_M = 0.05, 0.01  # and more for each metre of the way between them
# Of a squared error in sigmas, at each step. Loops close before it bites.
_TOLERANCES = (1e4, 1e3, 300, 100, 30, 30, 30, 30)


def solve(count: int, edges: Edges) -> Array:
    """[count, 4, 4] for the largest connected set of views, in the frame of its first; NaN for the others."""
    graph = nx.empty_graph(count)
    for (a, b), edge in edges.items():
        graph.add_edge(a, b, doubt=_doubt(b - a, edge), length_m=np.linalg.norm(edge.a_from_b[:3, 3]))
    members = sorted(max(nx.connected_components(graph), key=len))
    tree = nx.minimum_spanning_tree(graph.subgraph(members), weight="doubt")
    poses = np.full((count, 4, 4), np.nan)
    poses[members[0]] = np.eye(4)
    for a, b in nx.bfs_edges(tree, members[0]):
        poses[b] = poses[a] @ (edges[a, b].a_from_b if a < b else invert(edges[b, a].a_from_b))
    ways_m = _ways_m(tree, members[0], [ends for ends in edges if ends[0] in tree])
    believed = {
        ends: edges[ends] for ends, way_m in ways_m.items() if _is_drift(ends, edges[ends], poses, way_m)
    }
    for tolerance in _TOLERANCES if believed else ():
        poses[members[1:]] = to_pose(_step(poses, believed, members[1:], tolerance)) @ poses[members[1:]]
    return poses


def _doubt(apart: int, edge: Alignment) -> float:
    """Look-alikes fool only matches between views that are far apart in the sequence."""
    return (apart > 3) + 1 / (2 + edge.matches)


def _ways_m(tree: nx.Graph, root: int, pairs: list[tuple[int, int]]) -> dict[tuple[int, int], float]:
    """The length of the way through the tree between each two views."""
    out_m = nx.single_source_dijkstra_path_length(tree, root, weight="length_m")
    forks = dict(nx.tree_all_pairs_lowest_common_ancestor(nx.bfs_tree(tree, root), root, pairs))
    return {(a, b): out_m[a] + out_m[b] - 2 * out_m[forks[a, b]] for a, b in pairs}


def _is_drift(ends: tuple[int, int], edge: Alignment, poses: Array, way_m: float) -> bool:
    """Whether drift can explain what a loop would correct. Two rooms may hold the same picture."""
    a, b = ends
    error = to_step(invert(edge.a_from_b) @ invert(poses[a]) @ poses[b])
    turn_rad, shift_m = np.linalg.norm(error.reshape(2, 3), axis=1)
    return bool(shift_m < _DRIFT_M + _DRIFT * way_m and turn_rad < _DRIFT_RAD + _DRIFT_RAD_PER_M * way_m)


def _step(poses: Array, edges: Edges, free: list[int], tolerance: float) -> Array:
    """[len(free), 6] one Gauss-Newton step in the world frame, with Cauchy's weights."""
    a, b = np.array(list(edges)).T
    information = np.array([edge.information for edge in edges.values()])
    a_from_world = np.linalg.inv(poses[a])
    errors = to_step(a_from_world @ poses[b] @ np.linalg.inv([edge.a_from_b for edge in edges.values()]))
    roots = np.linalg.cholesky(information).transpose(0, 2, 1)
    residuals = (roots @ errors[..., None])[..., 0]
    weights = 1 / np.sqrt(1 + (residuals**2).sum(axis=1, keepdims=True) / tolerance)
    blocks = weights[..., None] * roots @ adjoint(a_from_world)
    layout = np.stack([-blocks, blocks], axis=1).reshape(-1, 6, 6), np.stack([a, b], axis=1).ravel()
    jacobian = sparse.bsr_matrix((*layout, 2 * np.arange(len(a) + 1)), (6 * len(a), 6 * len(poses))).tocsc()
    jacobian = jacobian[:, (6 * np.array(free)[:, None] + np.arange(6)).ravel()]
    gradient = jacobian.T @ (weights * residuals).ravel()
    return -spsolve((jacobian.T @ jacobian).tocsc(), gradient).reshape(-1, 6)
