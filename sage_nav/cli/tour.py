"""The demo: errands one after another, a picture of the routes, and an animation of the robot's view."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sage_nav.cli.answers import drive_fields
from sage_nav.cli.output import Fields
from sage_nav.cli.robot_view import RobotView
from sage_nav.geometry import Pose2D
from sage_nav.mapping.progress import Progress, tracked
from sage_nav.navigator import Guide
from sage_nav.robots import load_robot
from sage_nav.scene import SceneMap
from sage_nav.scene.pictures.picture import Route, draw_map
from sage_nav.settings import Settings
from sage_nav.sim import run_errand

INSTRUCTIONS = ("go to the fridge", "take me to the bed", "wait next to the sofa in the living room")
_FRAMES_PER_ERRAND = 40
_FRAME_MS, _ARRIVAL_MS = 120, 1000
_VIEW_SIZE = {"width": 480, "height": 320}


def take_tour(scene: SceneMap, settings: Settings, folder: Path, progress: Progress) -> Fields:
    folder.mkdir(parents=True, exist_ok=True)
    robot = load_robot()
    guide, pose = Guide(scene, robot, settings), scene.floors[0].most_open_spot(robot)
    errands, routes = [], []
    for text in tracked(INSTRUCTIONS, "driving", progress):
        drive = run_errand(guide, text, pose, best=True)
        errands.append({"text": text} | drive_fields(drive))
        routes.append(Route(drive.trajectory, text))
        pose = Pose2D(*drive.trajectory[-1].tolist())
    picture, animation = folder / "routes.png", folder / "view.gif"
    draw_map(scene, routes).save(picture)
    _animate(
        RobotView(scene, robot.camera.model_copy(update=_VIEW_SIZE), settings), routes, animation, progress
    )
    status = next((errand["status"] for errand in errands if errand["status"] != "arrived"), "arrived")
    return {"status": status, "errands": errands, "picture": str(picture), "animation": str(animation)}


def _animate(view: RobotView, routes: list[Route], path: Path, progress: Progress) -> None:
    shots = [
        (Pose2D(*poses[round(row)].tolist()), caption, _ARRIVAL_MS if row == len(poses) - 1 else _FRAME_MS)
        for poses, caption in routes
        for row in np.linspace(0, len(poses) - 1, _FRAMES_PER_ERRAND)
    ]
    first, *others = (
        _captioned(view.picture(pose), text) for pose, text, _ in tracked(shots, "filming", progress)
    )
    first.save(path, save_all=True, append_images=others, duration=[ms for *_, ms in shots], loop=0)


def _captioned(picture: Image.Image, text: str) -> Image.Image:
    draw, (width, height) = ImageDraw.Draw(picture, "RGBA"), picture.size
    draw.rectangle((0, height - 30, width, height), (0, 0, 0, 150))
    draw.text((width / 2, height - 15), text, "white", ImageFont.load_default(16), anchor="mm")
    return picture.quantize(method=Image.Quantize.MAXCOVERAGE)
