"""The whole command, in a hall of 6 by 4 m."""

import base64
import io
import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import trimesh
from PIL import Image
from pytest import approx

from sage_nav.bench.episodes import Episode, Header, Scene, write_episodes
from sage_nav.cli import main
from sage_nav.geometry import GridFrame
from sage_nav.robots import CameraMount, load_robot
from sage_nav.scene import FREE, OCCUPIED, Region, SceneMap, SceneObject, save_map
from sage_nav.scene.formats.nav2 import level_floor
from sage_nav.worlds import Instance, Surface, World
from sage_nav.worlds.glb import write_glb

ROBOT = load_robot().model_copy(update={"camera": CameraMount(width=32, height=24)})
WALLS = [(0, 0, 0, 6, 0.1, 2.5), (0, 3.9, 0, 6, 4, 2.5), (0, 0, 0, 0.1, 4, 2.5), (5.9, 0, 0, 6, 4, 2.5)]
SOFA, CRATE = (5, 1.5, 0, 5.9, 2.5, 0.8), (3, 1.5, 0, 3.3, 2.5, 0.8)
DRIVE = {"kind": "single_goal", "text": "go to the sofa", "start": (2, 2, 0), "end": (4.15, 2, 0)}
DRIVE |= {"stops": [["sofa_1", "sofa_upstairs"]]}
TURN = {
    "kind": "base_action",
    "text": "turn left",
    "start": (2, 2, 0),
    "end": (2, 2, math.pi / 2),
    "stops": [],
}
BACK = TURN | {"text": "move back two steps", "end": (1.5, 2, 0)}
WALKER = """
class Walker:
    sensors = ["odometry"]

    def reset(self, task):
        self.moves = ["forward"] * (9 if "sofa" in task.instruction else 2) + ["stop"]

    def act(self, observation):
        assert list(observation) == self.sensors
        return self.moves.pop(0)
"""


def hall(shift_m=0.0):
    frame, cells = GridFrame(shift_m, 0.0, 0.05, 80, 120), np.full((80, 120), OCCUPIED)
    cells[2:-2, 2:-2] = FREE
    cells[30:50, 100:] = OCCUPIED
    sofa = SceneObject(id="sofa_1", label="sofa", center=(5.45 + shift_m, 2, 0.4), size=(0.9, 1, 0.8))
    upstairs = sofa.model_copy(update={"id": "sofa_upstairs", "floor": 1, "center": (2, 2, 3.4)})
    room = Region(
        id="hall_1", label="hall", polygon=np.add([(0, 0), (6, 0), (6, 4), (0, 4)], (shift_m, 0)).tolist()
    )
    map_from_source = np.eye(4)
    map_from_source[0, 3] = shift_m
    grid = level_floor(frame, cells)
    return SceneMap((sofa, upstairs), (room,), (grid, grid), map_from_source=map_from_source)


def world_file(path, extra=(), shift_m=0.0):
    def part(name, box):
        mesh = trimesh.creation.box(bounds=np.reshape(box, (2, 3)) + np.array([shift_m, 0, 0]))
        return Instance(name, (Surface(mesh.vertices, mesh.faces),))

    boxes = {"floor": (0, 0, -0.1, 6, 4, 0), "sofa": SOFA} | {f"wall_{n}": box for n, box in enumerate(WALLS)}
    write_glb(path, World(tuple(part(*each) for each in (*boxes.items(), *extra))))
    return path


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    save_map(scene_map := hall(), tmp_path / "hall")
    (tmp_path / "walker.py").write_text(WALKER)

    def run(agent, *episodes, options="", world=None):
        header = Header(
            robot=ROBOT, scenes=[Scene(name="hall", map="hall", map_id=scene_map.map_id, world=world)]
        )
        made = (
            Episode(id=str(n), scene="hall", path=[each["start"][:2], each["end"][:2]], **each)
            for n, each in enumerate(episodes)
        )
        write_episodes(tmp_path / "episodes.jsonl", header, made)
        main(["bench", "episodes.jsonl", "--agent", agent, "--json", *options.split()])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            stub.requests.append(
                (self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            self.send_response(stub.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(stub.replies.pop(0) if stub.replies else "none").encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as stub:
        stub.requests, stub.replies, stub.status = [], [], 200
        stub.url = f"http://127.0.0.1:{stub.server_port}"
        threading.Thread(target=stub.serve_forever, args=(0.01,), daemon=True).start()
        yield stub
        stub.shutdown()


def image(data_url):
    return np.array(Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))))


@pytest.mark.parametrize("agent", ["sage", "shortest"])
def test_it_arrives(bench, agent):
    answer = bench(agent, DRIVE | {"text": "Dust the sofa."}, TURN, BACK)
    assert [answer[name] for name in ("episodes", "sr", "osr", "cr", "icp", "world")] == [
        3,
        1,
        1,
        0,
        0,
        "map",
    ]
    assert min(answer["spl"], answer["csr"], answer["ps"]) > 0.93


def test_a_motionless_agent_scores_nothing_even_if_an_episode_starts_at_its_goal(bench):
    answer = bench("motionless", DRIVE, TURN, DRIVE | {"start": (4.5, 2, 0)}, DRIVE | {"start": (5.5, 2, 0)})
    assert {answer[name] for name in ("sr", "osr", "spl", "csr", "ps")} == {0}
    assert (answer["episodes"], sum(answer["left_out"].values())) == (2, 2)


def test_noise_follows_the_seed_and_not_the_order(bench, tmp_path):
    def last_path(*episodes, seed):
        bench("random", *episodes, options=f"--seed {seed} --results results.jsonl --no-goal")
        return json.loads((tmp_path / "results.jsonl").read_text().splitlines()[-1])["trajectory"]

    assert last_path(DRIVE, TURN, seed=1) == last_path(DRIVE | {"start": (4, 1, 2)}, TURN, seed=1)
    assert last_path(DRIVE, TURN, seed=1) != last_path(DRIVE, TURN, seed=2)


def test_a_python_class_is_scored(bench):
    """Nine strides are 2.25 m, and the goal begins after 2 m."""
    answer = bench("walker.py:Walker", DRIVE)
    assert [answer[name] for name in ("sr", "spl", "csr", "ps")] == approx([1, 2 / 2.25, 1, 1], abs=0.02)
    wrong_way = bench("walker.py:Walker", BACK)
    assert (wrong_way["sr"], wrong_way["csr"]) == (0, 0)


def test_physics_is_the_true_worlds(bench, tmp_path):
    world = world_file(tmp_path / "hall.glb", [("crate", CRATE)])
    answer = bench("walker.py:Walker", DRIVE, world=world)
    assert (answer["world"], answer["sr"], answer["cr"]) == ("mesh", 0, 1)
    assert answer["icp"] > 0.5
    explored = bench("walker.py:Walker", DRIVE | {"start": (2.4, 2, 0)}, world=world, options="--no-goal")
    assert (explored["cr"], explored["explored_m2"]) == approx((1, 0.4 * 0.4), abs=0.02)
    elsewhere = world_file(tmp_path / "other.glb", shift_m=20)
    assert "not in its frame" in bench("motionless", DRIVE, world=elsewhere)["message"]


def test_our_stack_can_be_given_another_map_in_another_frame(bench, tmp_path):
    save_map(hall(shift_m=10), tmp_path / "others" / "hall")
    assert bench("sage", DRIVE, options="--maps others")["sr"] == 1


def test_our_stack_explores_room_by_room(bench):
    answer = bench("sage", TURN | {"start": (0.35, 0.35, 0)}, options="--no-goal")
    assert (answer["task"], answer["cr"]) == ("no-goal", 0)
    assert answer["explored_m2"] > 0.4 * 0.35  # at least from the corner to 0.7 m from both walls


def test_a_policy_over_http(bench, server, tmp_path):
    moves = ["left"] * 5 + [2, [0.2, 0], 0]
    server.replies = [{"sensors": ["rgb", "depth", "scan"]}, *({"action": move} for move in moves)]
    assert bench(f"{server.url}/policy", TURN, world=world_file(tmp_path / "hall.glb"))["sr"] == 1
    (first_path, task), (second_path, step) = server.requests[:2]
    assert (first_path, second_path, task["instruction"]) == ("/policy/reset", "/policy/act", "turn left")
    assert set(task) == {"session", "instruction", "robot", "seed", "explores"}
    assert image(step["observation"]["rgb"]).shape == (24, 32, 3)
    to_sofa_mm = int(image(step["observation"]["depth"])[12, 16])
    assert to_sofa_mm == approx(2900, abs=80)
    assert step["observation"]["scan"][180] == approx(3, abs=0.06)


def test_a_vision_language_model(bench, server, tmp_path):
    def completion(move, times):
        message = {"role": "assistant", "content": json.dumps({"move": move, "times": times})}
        return {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}

    server.replies = [completion("left", 6), completion("fly", 1), completion("stop", 1)]
    (tmp_path / "settings.yaml").write_text(f"llm: {{model: m, base_url: '{server.url}/v1', timeout_s: 120}}")
    run = {"options": "--settings settings.yaml", "world": world_file(tmp_path / "hall.glb")}
    assert bench("vlm", TURN, **run)["sr"] == 1
    words, *pictures = server.requests[-1][1]["messages"][1]["content"]
    assert json.loads(words["text"]) == {"instruction": "turn left", "done": ["left x6"]}
    assert [image(each["image_url"]["url"]).shape for each in pictures] == [(24, 32, 3)] * 2
    server.status = 500
    assert "HTTP status 500" in bench("vlm", TURN, **run)["message"]


def test_a_servers_failure_is_no_score_and_the_run_resumes(bench, server):
    one_episode = [{"sensors": []}, {"action": "stop"}]
    server.replies = list(one_episode)
    assert "did not answer with a JSON object" in bench(server.url, TURN, BACK)["message"]
    server.replies, server.requests = list(one_episode), []
    assert bench(server.url, TURN, BACK)["episodes"] == 2
    assert [body["instruction"] for _, body in server.requests[:1]] == [BACK["text"]]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('["odometry"]', '["pose"]', "sensors are a list of some of"),
        ("self.moves.pop(0)", "[float('nan'), 0]", "an action is one of"),
        ("self.moves.pop(0)", "7", "an action is one of"),
        ("self.moves.pop(0)", "None", "an action is one of"),
        ("self.moves.pop(0)", "1 / 0", "walker.py, line 10"),
        ("self.moves.pop(0)", "__import__('sys').exit()", "SystemExit"),
        ("class Walker", "class Other", "no attribute 'Walker'"),
    ],
)
def test_a_faulty_class_is_told_why(bench, tmp_path, old, new, complaint):
    (tmp_path / "walker.py").write_text(WALKER.replace(old, new))
    answer = bench("walker.py:Walker", TURN)
    assert answer["status"] == "bad_input"
    assert complaint in answer["message"]


def test_bad_requests(bench, server, tmp_path):
    (tmp_path / "mine.jsonl").write_text('{"id": 1}')
    for agent, options, complaint in (
        ("smart", "", "unknown agent"),
        ("vlm", "", "needs a model"),
        ("shortest", "--no-goal", "no shortest path"),
        ("random", "--maps hall", "no use"),
        (server.url.replace("//", "//me:secret@"), "", "no login"),
        ("random", "--results mine.jsonl", "will not replace"),
        ("random", "--report episodes.jsonl", "will not replace"),
    ):
        assert complaint in bench(agent, TURN, options=options)["message"]
    assert "has no 'piano_1'" in bench("random", DRIVE | {"stops": [["piano_1"]]})["message"]
    assert "no episodes" in bench("random")["message"]


def test_the_report_stands_alone_and_keeps_words_as_text(bench, tmp_path):
    bench("motionless", DRIVE | {"text": "<script>alert(1)</script>"}, options="-o report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert all(
        words in page
        for words in ("single_goal", "2 to 5 m", "By clutter", "its own world", "0.000 to 0.793")
    )
    assert [source[:15] for source in page.split('src="')[1:]] == ["data:image/jpeg"]
