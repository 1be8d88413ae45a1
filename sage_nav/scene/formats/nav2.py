"""Nav2's `map.yaml` and its image, read and written as nav2_map_server does."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import scipy
import yaml
from PIL import Image
from pydantic import BeforeValidator, ConfigDict, Field

from sage_nav.errors import BadInput
from sage_nav.geometry import Array, GridFrame, Pose2D
from sage_nav.robots import RobotProfile
from sage_nav.scene.floor_grid import FREE, OCCUPIED, UNSEEN, FloorGrid
from sage_nav.scene.regridding import regridded
from sage_nav.scene.things import Coordinate
from sage_nav.userfiles import MAX_PIXELS, StrictModel, is_inside, open_image, read_model

MAX_CELLS = MAX_PIXELS
_UNKNOWN_GREY = 205
_FREE_THRESH = 0.196  # just under the unknown grey, which would otherwise load as free
_LONGEST_FURNITURE_M = 2.5
_LONGEST_SOLID_FURNITURE_M = 4.0
_SHORTEST_WALL_M = 0.8
_THICKEST_WALL_M = 0.35
_log = logging.getLogger(__name__)


class _MapYaml(StrictModel):
    model_config = ConfigDict(extra="ignore")  # as Nav2 does; other tools add keys of their own

    image: str = Field(pattern=r"^[^\x00]+$")
    mode: Annotated[Literal["trinary", "scale", "raw"], BeforeValidator(lambda v: str(v).lower())] = "trinary"
    resolution: float = Field(ge=0.001, le=2)
    origin: tuple[Coordinate, Coordinate, float]
    negate: bool
    occupied_thresh: float = Field(ge=0, le=1)
    free_thresh: float = Field(ge=0, le=1)


def read_nav2_map(path: str | Path) -> FloorGrid:
    """The map as a level floor whose free cells are free at any height."""
    meta = read_model(_MapYaml, Path(path))
    if meta.free_thresh > meta.occupied_thresh:
        raise BadInput(f"{path}: free_thresh is above occupied_thresh")
    grey, opaque = read_grey_image(_image_of(Path(path), meta.image))
    cells = _classify(grey, opaque, meta)[::-1]
    if not (cells == FREE).any():
        raise BadInput(f"{path} has no free cell: check negate and free_thresh")
    if (cells[grey[::-1] == _UNKNOWN_GREY] == FREE).any():
        _log.warning(
            f"{path}: with free_thresh {meta.free_thresh:g}, grey {_UNKNOWN_GREY} is free, and paths may "
            f"cross it. If it means unknown, as Nav2's map saver does, set free_thresh to {_FREE_THRESH}."
        )
    origin = Pose2D(*meta.origin)
    if not origin.yaw:
        return level_floor(GridFrame(origin.x, origin.y, meta.resolution, *cells.shape), cells)
    _log.warning(
        f"{path}: the map is turned by its origin's yaw of {origin.yaw:g} rad. Nav2's static layer "
        "ignores that yaw, so give Nav2 the imported map's map.yaml in place of this one."
    )
    return _turned(level_floor(GridFrame(0.0, 0.0, meta.resolution, *cells.shape), cells), origin)


def level_floor(frame: GridFrame, cells: Array) -> FloorGrid:
    """From [rows, cols] FREE, OCCUPIED or UNSEEN, which hold at every height."""
    free, occupied = cells == FREE, cells == OCCUPIED
    return FloorGrid(
        frame,
        floor_z=np.where(free, np.float32(0), np.float32("nan")),
        clear_m=np.where(free, np.float32("inf"), np.float32(0)),
        obstacle_m=np.where(occupied, np.float32(0), np.float32("inf")),
        wall=_likely_walls(cells, frame.resolution_m),
    )


def write_nav2_map(path: Path, grid: FloorGrid, robot: RobotProfile) -> None:
    """Write `path` and a PGM image beside it, with this robot's free cells."""
    cells, image = grid.cells(robot), path.with_suffix(".pgm")
    grey = np.select([cells == FREE, cells == OCCUPIED], [254, 0], _UNKNOWN_GREY)
    Image.fromarray(grey.astype(np.uint8)[::-1]).save(image)
    meta = _MapYaml(
        image=image.name,
        resolution=grid.frame.resolution_m,
        origin=(grid.frame.origin_x, grid.frame.origin_y, 0.0),
        negate=False,
        occupied_thresh=0.65,
        free_thresh=_FREE_THRESH,
    )
    content = meta.model_dump(mode="json") | {"negate": 0}
    path.write_text(yaml.safe_dump(content, sort_keys=False, default_flow_style=None), encoding="utf-8")


def read_grey_image(path: Path) -> tuple[Array, Array]:
    """Grey levels from 0 to 255, and whether each pixel is opaque."""
    with open_image(path) as image:
        if image.mode.startswith("I"):  # 16 bits
            return np.asarray(image) / np.float32(257), np.ones((image.height, image.width), bool)
        rgba = np.asarray(image.convert("RGBA"))
    return rgba[..., :3].mean(axis=2), rgba[..., 3] == 255


def _image_of(path: Path, name: str) -> Path:
    """A map saver may write a full path, which goes stale when the two files move."""
    written = Path.home() / name[2:] if name.startswith("~/") else Path(name)
    if written.is_absolute() and written.is_file():
        return written
    image = path.parent / (written.name if written.is_absolute() else written)
    if not (is_inside(image, path.parent) or is_inside(image, path.resolve().parent)):
        raise BadInput(
            f"{path}: its image {name} lies outside its folder; put it there, or give its full path"
        )
    return image


def _classify(grey: Array, opaque: Array, meta: _MapYaml) -> Array:
    """A cell between the thresholds is unseen in every mode, since only a free one may be driven on."""
    if meta.mode == "raw":
        occupancy, known = grey.round() / 100, grey.round() <= 100
    else:
        occupancy, known = (grey if meta.negate else 255 - grey) / 255, opaque
    cells = np.full(grey.shape, UNSEEN, np.int8)
    cells[known & (occupancy <= meta.free_thresh)] = FREE
    cells[known & (occupancy >= meta.occupied_thresh)] = OCCUPIED
    return cells


def _turned(grid: FloorGrid, origin: Pose2D) -> FloorGrid:
    """The same map on a grid along the map frame's axes."""
    resolution_m = grid.frame.resolution_m
    height_m, width_m = np.multiply(grid.frame.shape, resolution_m)
    corners = origin.apply([(0, 0), (width_m, 0), (width_m, height_m), (0, height_m)])
    frame = GridFrame.covering(corners, resolution_m, margin_m=-resolution_m / 4)
    if frame.rows * frame.cols > MAX_CELLS:
        raise BadInput(f"turned by its origin's yaw, the map has more than the limit of {MAX_CELLS:,} cells")
    return regridded(grid, frame, origin)


def _likely_walls(cells: Array, resolution_m: float) -> Array:
    """Occupied patches that are thin lines, or too long to be furniture."""
    occupied = cells == OCCUPIED
    patches, count = scipy.ndimage.label(scipy.ndimage.maximum_filter(occupied, size=3), np.ones((3, 3)))
    is_wall = np.zeros(count + 1, bool)
    for label, box in enumerate(scipy.ndimage.find_objects(patches), start=1):
        length_m = (max(patches[box].shape) - 2) * resolution_m
        if _SHORTEST_WALL_M <= length_m < _LONGEST_SOLID_FURNITURE_M:
            patch = patches[box] == label
            points = np.argwhere(patch & occupied[box]) * resolution_m
            thickness_m = np.ptp(points @ np.linalg.eigh(np.cov(points.T))[1][:, 0])
            # A scanner sees only the outline of a sofa, and nothing within it.
            within = cells[box][scipy.ndimage.binary_fill_holes(patch) & ~patch]
            is_solid = within.size > 0 and (within != FREE).mean() > 0.5
            is_wall[label] = thickness_m <= _THICKEST_WALL_M or (
                length_m >= _LONGEST_FURNITURE_M and not is_solid
            )
        else:
            is_wall[label] = length_m >= _SHORTEST_WALL_M
    return occupied & is_wall[patches]
