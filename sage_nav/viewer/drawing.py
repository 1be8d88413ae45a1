"""One floor of a map in the 3D view, in layers that can be hidden."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import shapely
import viser
from scipy.spatial.transform import Rotation

from sage_nav.api import Site
from sage_nav.geometry import Array, Pose2D
from sage_nav.grounding import Candidate
from sage_nav.navigator.legs import Thing
from sage_nav.robots import RobotProfile
from sage_nav.scene import SceneObject, with_zones
from sage_nav.scene.pictures.backdrop import grid_from_above, under_the_cut, walls_from_above
from sage_nav.scene.pictures.canvas import Color
from sage_nav.viewer import shapes

LAYERS = {"Gaussians": True, "Objects": True, "Labels": True, "Regions": True, "Graph": False, "Grid": False}
_MOST_LABELS = 150  # of each kind; a browser slows down with more
_OVER_THE_PATH_M = 0.02
_BLUE, _GREEN, _GREY, _PURPLE = (37, 99, 178), (0, 160, 84), (90, 98, 112), (134, 74, 172)
_RED, _AMBER, _MAGENTA = (226, 44, 60), (255, 170, 0), (255, 0, 200)


class Drawing:
    def __init__(self, view: viser.SceneApi, site: Site, floor: int) -> None:
        self._view, self._site, self.floor = view, site, floor
        self._scene = scene = site.guide.named
        self._grid = scene.floors[floor] if floor < len(scene.floors) else None
        self.floor_z = self._grid.level_z if self._grid else 0.0
        self._objects = [item for item in scene.objects if item.floor == floor]
        self._regions = [room for room in with_zones(scene.regions) if room.floor == floor]
        self.things: list[Thing] = [*self._objects, *self._regions]
        self.selected: list[Thing] = []
        self.corners: list[tuple[float, float]] = []  # of the area that is being marked
        _clear(view, "/map")
        self._layers = {name: view.add_frame(f"/map/{name}", show_axes=False) for name in LAYERS}
        self._draw_things()
        self._undrawn = {"Graph": self._draw_graph, "Grid": self._draw_grid}  # slow, and seldom wanted
        self._draw_keep_outs()

    def bounds(self) -> tuple[Array, Array]:
        """Its lowest and highest corner."""
        points = shapes.outlines(self.things, self.floor_z).reshape(-1, 3)
        return (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(3), np.ones(3))

    def show_layer(self, name: str, visible: bool) -> None:
        self._layers[name].visible = visible
        if visible and (draw := self._undrawn.pop(name, None)):
            draw()

    def draw_gaussians(self) -> None:
        """Apart from the rest, which need not wait for them."""
        if not (gaussians := self._scene.gaussians):
            return
        rows = np.flatnonzero(under_the_cut(gaussians, self.floor_z))
        axes = Rotation.from_quat(gaussians.quats_wxyz[rows][:, [1, 2, 3, 0]]).as_matrix().astype(np.float32)
        axes *= gaussians.scales_m[rows, None]
        self._view.add_gaussian_splats(
            "/map/Gaussians/all",
            centers=gaussians.means[rows],
            covariances=axes @ axes.transpose(0, 2, 1),
            rgbs=gaussians.base_colors[rows],
            opacities=gaussians.opacities[rows, None],
        )

    def show_plan(self, legs: Sequence[Array]) -> None:
        lines = shapes.joined(shapes.polyline(leg, self.floor_z + _OVER_THE_PATH_M) for leg in legs)
        _draw_lines(self._view, "/map/plan", lines, _GREEN, 3)

    def show_candidates(self, candidates: Sequence[Candidate]) -> None:
        _clear(self._view, "/map/candidates")
        for rank, candidate in enumerate(candidates, 1):
            if candidate.target.floor == self.floor:
                self._label(
                    f"/map/candidates/{rank}", f"{rank}: {candidate.score:.2f}", candidate.target, 1.2
                )
        self._outline("/map/candidates/first", [each.target for each in candidates[:1]], _GREEN, 5)

    def select(self, things: list[Thing], corners: list[tuple[float, float]]) -> None:
        self.selected, self.corners = things, corners
        self._outline("/map/selection/things", things, _AMBER, 5)
        ring = np.reshape(corners, (-1, 2))
        ticks = [shapes.polyline([xy - 0.03, xy + 0.03], self.floor_z) for xy in ring]
        area = shapes.joined([shapes.polyline(ring, self.floor_z, closed=True), *ticks])
        _draw_lines(self._view, "/map/selection/area", area, _AMBER, 5)

    def light_up(self, matches: Sequence[Candidate]) -> None:
        """Their Gaussians glow, from blue for the worst fit to magenta for the best."""
        self._outline("/map/glow/outlines", [each.target for each in matches], _MAGENTA, 4)
        gaussians = self._scene.gaussians
        if not gaussians or gaussians.object_ids is None:
            return
        score_of = {each.target.id: each.score for each in matches}
        scores = np.array([*(score_of.get(item.id, 0.0) for item in self._scene.objects), 0.0])
        fits = (scores / max(scores.max(), 1e-9))[gaussians.object_ids]
        lit = (fits > 0) & under_the_cut(gaussians, self.floor_z)
        colors = np.add(_BLUE, np.outer(fits[lit], np.subtract(_MAGENTA, _BLUE))).astype(np.uint8)
        points = gaussians.means[lit] + np.array((0, 0, 0.02), np.float32)
        self._view.add_point_cloud("/map/glow/points", points, colors, point_size=0.03, precision="float32")

    def _draw_things(self) -> None:
        sure = sorted(
            (item for item in self._objects if item.is_sure), key=lambda item: -math.hypot(*item.size)
        )
        self._outline("/map/Objects/boxes", sure, _GREY, 1)
        self._outline("/map/Regions/edges", self._regions, _BLUE, 3)
        # A node's name is a path, so nothing that a person wrote goes into one.
        for number, item in enumerate(sure[:_MOST_LABELS]):
            self._label(f"/map/Labels/{number}", (*item.names, item.label)[0], item, 0.75)
        for number, room in enumerate(self._regions[:_MOST_LABELS]):
            self._label(f"/map/Regions/{number}", (*room.names, room.label)[0].upper(), room, 1.0)

    def _draw_graph(self) -> None:
        at = {thing.id: shapes.anchor(thing, self.floor_z) for thing in self.things}
        edges = [
            (at[a], at[b], kind) for a, b, kind in self._scene.graph.edges(data="kind") if {a, b} <= at.keys()
        ]
        for kind, color, width_px in (
            ("adjacent", _BLUE, 5),
            ("contains", _PURPLE, 1),
            ("traversable", _GREEN, 1),
        ):
            segments = np.reshape([edge[:2] for edge in edges if edge[2] == kind], (-1, 2, 3))
            _draw_lines(self._view, f"/map/Graph/{kind}", segments, color, width_px)

    def _draw_grid(self) -> None:
        if not self._grid:
            return
        frame, walls = self._grid.frame, walls_from_above(self._grid)
        rgba = np.where(walls[..., 3:], walls, grid_from_above(self._grid, self._site.robot))
        width_m, height_m = frame.cols * frame.resolution_m, frame.rows * frame.resolution_m
        middle = (frame.origin_x + width_m / 2, frame.origin_y + height_m / 2, self.floor_z + 0.05)
        self._view.add_image("/map/Grid/cells", rgba, width_m, height_m, format="png", position=middle)

    def _draw_keep_outs(self) -> None:
        for number, note in enumerate(self._site.notes.keep_outs[:_MOST_LABELS]):
            if note.floor == self.floor:
                parts = shapely.get_parts(note.area(self._scene))
                rings = [shapely.get_coordinates(part.boundary) for part in parts]
                fence = [shapes.polyline(ring, self.floor_z + z) for ring in rings for z in (0, 0.2, 0.4)]
                _draw_lines(self._view, f"/map/keep_outs/{number}", shapes.joined(fence), _RED, 3)
                position = tuple(fence[-1][0, 0])
                self._view.add_label(
                    f"/map/keep_outs/{number}/name", f"keep out: {note.name}", position=position
                )

    def _outline(self, name: str, things: Sequence[Thing], color: Color, width_px: float) -> None:
        here = [thing for thing in things if thing.floor == self.floor]
        _draw_lines(self._view, name, shapes.outlines(here, self.floor_z), color, width_px)

    def _label(self, name: str, text: str, thing: Thing, scale: float) -> None:
        is_above = isinstance(thing, SceneObject) and scale < 1
        position = shapes.anchor(thing, self.floor_z)
        self._view.add_label(
            name,
            text,
            position=position,
            font_screen_scale=scale,
            anchor="bottom-center" if is_above else "top-center",
        )


class RobotMark:
    """The robot and its own path. They outlast the drawings, as another thread moves them."""

    def __init__(self, view: viser.SceneApi, robot: RobotProfile, floor_z: float) -> None:
        self._view, self._floor_z = view, floor_z
        self._path: Array | None = None
        self._frame = view.add_frame("/robot", show_axes=False, visible=False)
        radius_m, height_m = robot.radius_m, robot.height_m
        view.add_cylinder("/robot/body", radius_m, height_m, _BLUE, position=(0.0, 0.0, height_m / 2))
        view.add_box(
            "/robot/nose", _AMBER, (1.2 * radius_m, 0.06, 0.04), position=(0.6 * radius_m, 0, height_m)
        )

    def show(self, pose: Pose2D | None, path: Array | None) -> None:
        self._frame.visible = pose is not None
        if pose:
            self._frame.position = (pose.x, pose.y, self._floor_z)
            self._frame.wxyz = (math.cos(pose.yaw / 2), 0.0, 0.0, math.sin(pose.yaw / 2))
        if path is not self._path:
            self._path = path
            line = shapes.joined([] if path is None else [shapes.polyline(path, self._floor_z)])
            _draw_lines(self._view, "/robot_path", line, _RED, 6)


def _draw_lines(view: viser.SceneApi, name: str, segments: Array, color: Color, width_px: float) -> None:
    if len(segments):
        view.add_line_segments(name, segments, color, thickness=width_px, thickness_units="screen")
    else:
        _clear(view, name)


def _clear(view: viser.SceneApi, name: str) -> None:
    if node := view.get_handle_by_name(name):
        node.remove()
