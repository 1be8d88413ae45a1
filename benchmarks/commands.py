"""What a person or a program waits for: each command and each call of `Site`, on a home and on buildings.

    python -m benchmarks.commands [--quick] [--sites home 2000 20000] [--only NAME...] [--keep FOLDER]

The home is the demo. A building is that of `latency`, with that many objects, 1.25 m2 for each, and a million
Gaussians, with features and object ids, scattered over its floor. `--keep` keeps the buildings for the next
run. Kernels are compiled.

A command runs as a new process: `cold_s` is the best of three runs (--quick: one), and `warm_ms` the median
of the same request in a batch. `view` is timed until a websocket client holds the Gaussians, which leaves out
the browser's drawing. `api` times each call of `Site`, and the replan round a blocked way, in one new
process: the first time, and the median of three more. `build`, `extract` and `bench` have their own scripts.
"""

import argparse
import dataclasses
import json
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.latency import make_building
from sage_nav.api import Site
from sage_nav.geometry import Pose2D
from sage_nav.robots import load_robot
from sage_nav.scene import load_map, save_map
from sage_nav.splats import FEATURE_SIZE, Gaussians, make_renderer, sh_from_colors

PROGRAM = [sys.executable, "-m", "sage_nav.cli"]
_CAMERA = load_robot().camera.model_copy(update={"width": 640, "height": 480})


@dataclasses.dataclass(frozen=True)
class Place:
    name: str
    map_name: str
    start: Pose2D
    text: str

    @classmethod
    def named(cls, name, folder):
        if name == "home":
            return cls(name, "demo", Pose2D(3.0, 6.0), "go to the fridge")
        if not (path := Path(folder, name).absolute()).exists():
            save_building(int(name), path)
        return cls(name, str(path), Pose2D(2.5, 2.5), "go to the nearest bed")


def save_building(object_count, path, gaussian_count=1_000_000):
    rng = np.random.default_rng(0)
    scene = make_building(object_count, rng)
    frame = scene.floors[0].frame
    spread = rng.random((gaussian_count, 3), np.float32)
    owners = rng.integers(object_count, size=gaussian_count, dtype=np.int32)
    gaussians = Gaussians(
        spread * np.float32((frame.cols * frame.resolution_m, frame.rows * frame.resolution_m, 0.02)),
        np.tile(np.float32([1, 0, 0, 0]), (gaussian_count, 1)),
        np.full((gaussian_count, 3), 0.03, np.float32),
        np.ones(gaussian_count, np.float32),
        sh_from_colors(spread),
        rng.normal(size=(object_count, FEATURE_SIZE)).astype(np.float16)[owners],
        owners,
    )
    save_map(
        dataclasses.replace(scene, gaussian_count=gaussian_count, read_gaussians=lambda: gaussians), path
    )


def commands_on(place, out):
    """Some read what earlier ones wrote."""
    start = "{},{}".format(*place.start)
    map_name, text, here = place.map_name, place.text, ["--from", start]
    lens, guess = _CAMERA.intrinsics[:4], _CAMERA.map_from_camera(place.start, 0.0).ravel()
    picture = ["--rgb", f"{out}/view.png", "--intrinsics", ",".join(map(str, lens))]
    exports = {"nav2": "map.yaml", "labels": "labels.json", "topdown": "top.json"}
    exports |= {"ply": "map.ply", "spz": "map.spz", "usd": "map.usd"}
    mapless = {"help": ["--help"], "parse": ["parse", text], "demo": ["demo", "-o", out]}
    return (mapless if map_name == "demo" else {}) | {
        "info": ["info", map_name],
        "query": ["query", map_name, text, *here],
        "plan": ["plan", map_name, text, *here, "--best"],
        "run": ["run", map_name, text, *here, "--best"],
        "talk": ["talk", map_name, *here],
        "render": ["render", map_name, *here, "-o", f"{out}/view.png"],
        "localize": ["localize", map_name, *picture, "--guess", ",".join(map(str, guess))],
        "edit": ["edit", map_name, "--add", f"dock={start}", "-o", f"{out}/edited"],
        **{
            f"export-{kind}": ["export", map_name, "--format", kind, "-o", f"{out}/{file}", "--force"]
            for kind, file in exports.items()
        },
        "import": ["import", f"{out}/map.yaml", "--labels", f"{out}/labels.json", "-o", f"{out}/imported"],
        "episodes": ["episodes", map_name, "-n", "10", "-o", f"{out}/episodes.jsonl"],
    }


def time_command(words, repeats):
    runs = [_run(words) for _ in range(repeats)]
    figures = dict(zip(("cold_s", "cpu_s"), np.min(runs, axis=0).round(2).tolist(), strict=True))
    if words[0] in ("query", "plan", "run"):
        command, map_name, text, *rest = words
        batch = [*PROGRAM, command, map_name, "-", *rest, "--json"]
        said = subprocess.run(batch, input=f"{text}\n" * 3, capture_output=True, text=True, check=True).stdout
        figures["warm_ms"] = round(
            float(np.median([json.loads(line)["ms"] for line in said.splitlines()])), 1
        )
    return figures


def _run(words):
    """Seconds on the clock, and of CPU."""
    began_s, used_s = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([*PROGRAM, *words], input="where are you?\n", capture_output=True, text=True)
    if done.returncode > (words[0] == "localize"):  # a building's bare floor does not say where it is
        raise RuntimeError(done.stdout + done.stderr)
    return time.perf_counter() - began_s, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used_s


def time_viewer(place):
    import viser
    from websockets.sync.client import connect

    least_bytes = 16 * load_map(place.map_name).gaussian_count  # 32 each, but for the ceiling
    began_s, command = time.perf_counter(), [*PROGRAM, "view", place.map_name, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as view:
        try:
            address = json.loads(view.stdout.readline())["url"].replace("http", "ws")
            protocol = f"viser-v{viser.__version__}"
            with connect(address, subprotocols=[protocol], max_size=None, proxy=None) as socket:
                while len(socket.recv(timeout=60)) < least_bytes:
                    pass
                return {"cold_s": round(time.perf_counter() - began_s, 2)}
        finally:
            view.kill()


def time_api(place):
    """By call: milliseconds the first time, and later."""
    figures = {}

    def timed(name, call, again=3):
        times_ms = []
        for _ in range(1 + again):
            began_s, result = time.perf_counter(), call()
            times_ms.append(round(1000 * (time.perf_counter() - began_s), 1))
        figures[name] = times_ms[0], float(np.median(times_ms[1:]))
        return result

    site, start = timed("Site", lambda: Site(place.map_name), again=1), place.start
    timed("query", lambda: site.query(place.text, start))
    plan = timed("plan", lambda: site.plan(place.text, start, best=True))
    timed("plan_to", lambda: site.plan_to(plan.path[-1], start))
    timed("replan", lambda: site.guide.replan(plan.legs, start, plan.path[None, len(plan.path) // 2, :2]))
    timed("simulate", lambda: site.simulate(start))
    timed("run", lambda: site.run(place.text, start, best=True))
    pose, lens = _CAMERA.map_from_camera(start, 0.0), _CAMERA.intrinsics
    seen = make_renderer(site.scene.gaussians).render(pose, lens)
    timed("localize", lambda: site.localize(np.uint8(255 * seen.rgb.clip(0, 1)), lens, seen.depth_m, pose))
    return figures


def time_all(place, is_wanted, repeats):
    with tempfile.TemporaryDirectory() as out:
        for name, words in commands_on(place, out).items():
            if is_wanted(name):
                yield name, time_command(words, repeats)
    if is_wanted("view"):
        yield "view", time_viewer(place)
    if is_wanted("api"):
        with multiprocessing.get_context("spawn").Pool(1) as new_process:
            yield "api", new_process.apply(time_api, [place])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--sites", nargs="+", default=["home", "2000", "20000"])
    parser.add_argument("--only", nargs="+", default=[])
    parser.add_argument("--keep")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for site in options.sites:
            place, repeats = Place.named(site, options.keep or scratch), 1 if options.quick else 3
            for name, figures in time_all(place, lambda name: name in (options.only or [name]), repeats):
                print(json.dumps({"site": site, "command": name, **figures}), flush=True)


if __name__ == "__main__":
    main()
