"""`sage-nav episodes`, as a user runs it."""

import json
import math
import re
import shutil
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import shapely

from sage_nav.bench.episodes import KINDS, read_episodes, read_header
from sage_nav.cli import main
from sage_nav.geometry import Pose2D, wrap_angle
from sage_nav.scene import FREE, Notebook, SceneMap, load_map, save_map, shape_of
from sage_nav.scene.notes import KeepOut


@pytest.fixture
def run(capsys, tmp_path):
    def run(*arguments, output=tmp_path / "episodes.jsonl"):
        status = main(["episodes", *map(str, arguments), "-o", str(output), "--json"])
        answer = json.loads(capsys.readouterr().out)
        assert status == (0 if answer["status"] == "ok" else 2)
        return answer, list(read_episodes(output)) if not status else None

    return run


@pytest.mark.parametrize(("place", "split"), [("flat", "train"), ("demo", "test")])
def test_paths_are_safe_and_lead_from_another_room_to_what_counts(run, flat, tmp_path, place, split):
    answer, episodes = run(flat if place == "flat" else place, "-n", 72, "--split", split)
    assert answer["kinds"] == dict(zip(KINDS, [12] * 5 + [6] * 2, strict=True))
    assert len({episode.id for episode in episodes}) == 72
    assert len({episode.text for episode in episodes}) > 68
    header = read_header(tmp_path / "episodes.jsonl")
    scene = header.scenes[0].load()
    grid, things = scene.floors[0], {each.id: each for each in scene.objects + scene.regions}
    blocked = shapely.multipoints(grid.frame.center_of(np.argwhere(grid.cells(header.robot) != FREE)))
    for episode in episodes:
        path, start = shapely.LineString(episode.path), shapely.Point(episode.start[:2])
        assert not re.search(r"[{}|()_]|  | [,.]", episode.text)
        assert (episode.path[0], episode.path[-1]) == (episode.start[:2], episode.end[:2])
        assert blocked.distance(path) >= header.robot.radius_m and blocked.distance(start) >= 0.3
        for stop in episode.stops:
            assert min(shape_of(things[id_]).distance(path) for id_ in stop) <= 1
            assert min(shape_of(things[id_]).distance(start) for id_ in stop) > 0.5
        if episode.stops:
            assert min(shape_of(things[id_]).distance(shapely.Point(episode.end[:2])) for id_ in stop) <= 1
        if episode.stops and len(episode.stops[0]) == 1:
            first = things[episode.stops[0][0]]
            assert not shape_of(things[getattr(first, "region", first.id)]).contains(start)


def test_a_base_action_ends_where_its_words_say(run, flat):
    lengths_m = {"half a metre": 0.5, "two steps": 0.5, "two metres": 2, "three feet": 0.9144}
    checked = Counter()
    for episode in run(flat, "-n", 300, "--kind", "base-action")[1]:
        x, y, yaw = Pose2D(*episode.start).inverse().compose(Pose2D(*episode.end))
        text = episode.text.lower().removeprefix("right,")
        assert not episode.stops and (math.hypot(x, y) > 0.45 or abs(yaw) > 0.5)
        if said := [length_m for words, length_m in lengths_m.items() if words in text]:
            assert math.hypot(x, y) == pytest.approx(said[0], abs=0.003)
            if abs(yaw) < 0.01:
                assert (x < 0) == bool(re.search("back|reverse", text))
                checked["move"] += 1
        if "45 degrees" in text:
            sign = 1 if re.search("left|counterclockwise|anticlockwise", text) else -1
            assert wrap_angle(yaw - sign * math.pi / 4) == pytest.approx(0, abs=0.002)
            checked["turn"] += 1
    assert min(checked["move"], checked["turn"]) > 5


def test_an_episode_depends_on_the_seed_and_its_number_alone(run, flat):
    first, more, other = (run(flat, "-n", n, "--seed", seed)[1] for n, seed in ((8, 1), (16, 1), (8, 2)))
    assert first == more[:8]
    assert not {episode.start for episode in first} & {episode.start for episode in other}


def test_copies_of_a_building_share_a_split(run, flat_with, tmp_path):
    for name, margin in {"a": 0, "b": 1, "c": 2, "d": 3}.items():
        save_map(flat_with(margin=margin), tmp_path / name / "map")
    save_map(flat_with([("bed", (2, 2, 0.3), (1, 1, 0.6), [])]), tmp_path / "varied" / "map")
    answer, episodes = run(*sorted(tmp_path.glob("*/map")), "-n", 7, "--kind", "base_action")
    splits = {scene["name"]: scene["split"] for scene in answer["scenes"]}
    assert splits.pop("varied_map") == splits["a_map"]
    assert sorted(splits.values()) == ["test", "train", "train", "val"]
    assert sorted(Counter(episode.scene for episode in episodes).values()) == [1, 1, 1, 2, 2]


def test_no_path_enters_a_keep_out(run, flat, tmp_path):
    copy = shutil.copytree(flat, tmp_path / "copy")
    zone = KeepOut(name="nursery", polygon=[(8, 0), (12, 0), (12, 5), (8, 5)])
    Notebook.of(copy, load_map(copy)).update(lambda notes: notes.with_keep_outs([zone]))
    assert max(x for episode in run(copy, "-n", 24)[1] for x, _ in episode.path) <= 7.8


def test_a_map_with_no_labels_gives_base_actions_or_says_why_not(run, flat_with, tmp_path):
    save_map(SceneMap(floors=flat_with().floors), bare := tmp_path / "bare")
    assert run(bare, "-n", 7)[0]["kinds"]["base_action"] == 7
    assert "nothing for an episode of the kind area" in run(bare, "-n", 7, "--kind", "area")[0]["message"]
    assert len(list(read_episodes(tmp_path / "episodes.jsonl"))) == 7
    assert {path.name for path in tmp_path.iterdir()} == {"bare", "episodes.jsonl"}


def test_bad_input_is_named_and_no_other_file_is_replaced(run, flat, flat_with, tmp_path):
    save_map(SceneMap(flat_with().objects), tmp_path / "labels")
    (wide := tmp_path / "wide.yaml").write_text("{name: wide, radius_m: 3, height_m: 1}")
    for arguments, cause in {
        (flat, "-n", 0): "from 1 to",
        (flat,): "-n N",
        (flat, flat, "-n", 2): "given twice",
        (flat, "-n", 2, "--kind", "dance"): "--kind is one of",
        (flat, "-n", 2, "--world", "missing.glb"): "does not exist",
        (flat, "-n", 2, "--robot", wide): "no seen floor with room for wide",
        (flat, "-n", 2, "--workers", 2): "needs --ray",
        (tmp_path / "labels", "-n", 2): "no floor grid",
    }.items():
        assert cause in run(*arguments)[0]["message"]
    assert "will not replace" in run(flat, "-n", 2, output=wide)[0]["message"]
    assert "radius_m" in wide.read_text()


@pytest.fixture
def llm(tmp_path):
    """A stub of the chat endpoint on loopback. It says what `reply` makes of the phrases to keep."""
    pytest.importorskip("openai")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            text = self.server.reply(*json.loads(request["messages"][1]["content"])["keep"])
            message = {"role": "assistant", "content": json.dumps({"instruction": text})}
            self.send_response(200 if text else 500)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(
                json.dumps({"choices": [{"finish_reason": "stop", "message": message}]}).encode()
            )

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.settings = tmp_path / "settings.yaml"
        url = f"http://127.0.0.1:{server.server_port}/v1"
        server.settings.write_text(json.dumps({"llm": {"model": "m", "base_url": url, "timeout_s": 120}}))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_an_llm_may_change_all_but_the_meaning(run, flat, llm):
    arguments = flat, "-n", 3, "--kind", "relation", "--settings", llm.settings
    drafts = run(*arguments, "--templates")[1]
    llm.reply = "Off you trot to {}!".format
    answer, episodes = run(*arguments)
    assert answer["worded_by_llm"] == 3 and all(
        each.text.startswith("Off you trot to the ") for each in episodes
    )
    assert [(each.stops, each.path) for each in episodes] == [(each.stops, each.path) for each in drafts]
    for unfaithful in ("Go over there.", "Don't go to {}.", "Go to {}, via the bed."):
        llm.reply = unfaithful.format
        assert run(*arguments)[1] == drafts


def test_a_run_that_the_llm_stops_resumes_without_asking_again(run, flat, llm):
    arguments, replies = (flat, "-n", 12, "--kind", "area", "--settings", llm.settings), ["Try {}."] * 11
    llm.reply = lambda phrase: replies.pop().format(phrase) if replies else None
    assert "m did not answer in 3 tries (HTTP status 500)" in run(*arguments)[0]["message"]
    llm.reply = "Visit {}.".format
    assert [episode.text.split()[0] for episode in run(*arguments)[1]] == ["Try"] * 10 + ["Visit"] * 2
