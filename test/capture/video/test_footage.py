import json
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from sage_nav.capture.video import panoramas
from sage_nav.capture.video.footage import find_streams
from sage_nav.capture.video.marks import read_distance
from sage_nav.capture.video.stills import unpack
from sage_nav.errors import BadInput

WALL = cv2.resize(np.random.default_rng(0).integers(0, 255, (30, 120, 3), np.uint8), (960, 240))


def write_video(path, pictures, stamps_ms=None, rotation=0):
    with av.open(path, "w") as video:
        track = video.add_stream("mpeg4", 10, bit_rate=8_000_000)
        track.height, track.width = pictures[0].shape[:2]
        track.codec_context.time_base = Fraction(1, 1000)
        track.set_display_rotation(rotation)
        for rgb, stamp_ms in zip(pictures, stamps_ms or range(0, 100 * len(pictures), 100), strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), "rgb24")
            frame.pts, frame.time_base = stamp_ms, Fraction(1, 1000)
            video.mux(track.encode(frame))
        video.mux(track.encode())
    return path


def stills_of(path, tmp_path, distance=None):
    streams = find_streams([path])
    (tmp_path / ".stills").mkdir(exist_ok=True)
    marks = read_distance(distance, streams).ends if distance else ()
    return unpack(streams, marks, tmp_path / ".stills", lambda *_: None)


def differs_by(still, rgb):
    return np.abs(np.asarray(Image.open(still.path), int) - rgb).mean()


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_each_video_and_each_folder_of_photos_is_a_stream(tmp_path):
    touch(tmp_path, "b.MOV", "a.mp4", "._a.mp4", "notes.txt", "low/IMG_10.JPG", "low/IMG_9.JPG")
    touch(tmp_path, "map/manifest.json", "map/map.png", "frames/names.txt", "frames/depth/0.png")
    streams = find_streams([tmp_path, tmp_path / "a.mp4"])
    assert [stream.path.name for stream in streams] == ["a.mp4", "b.MOV", "low"]
    assert [photo.name for photo in streams[2].photos] == ["IMG_9.JPG", "IMG_10.JPG"]


@pytest.mark.parametrize(
    "name", ["Depth/1.png", "seq-01/frame-0.depth.png", "stereo/depth_maps/1.bin", "a.mcap"]
)
def test_a_capture_with_depth_is_not_footage(tmp_path, name):
    touch(tmp_path, "preview.mp4", "images/1.png", name)
    assert find_streams([tmp_path]) == []
    with pytest.raises(BadInput, match="--update"):
        find_streams([tmp_path, tmp_path / "preview.mp4"])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.mp4", "cannot read the video"), ("a.jpg", "cannot read the image"), ("a.HEIC", "export it as JPEG")],
)
def test_what_cannot_be_read_is_named(tmp_path, name, cause):
    (tmp_path / name).write_text("no picture")
    with pytest.raises(BadInput, match=cause):
        stills_of(tmp_path, tmp_path)


def test_nerfstudio_without_depth_keeps_its_poses_and_lens(tmp_path):
    Image.fromarray(WALL[:, :320]).save(tmp_path / "a.png")
    frames = [{"file_path": "./a", "transform_matrix": np.eye(4).tolist()}]
    (tmp_path / "transforms.json").write_text(json.dumps({"fl_x": 300, "frames": frames}))
    (still,) = stills_of(tmp_path, tmp_path)
    assert still.lens.intrinsics == (300, 300, 159.5, 119.5, 320, 240)
    assert np.array_equal(still.world_from_camera, np.diag([1, -1, -1, 1]))


@pytest.mark.parametrize("turns", [1, 2, -1])
def test_a_phones_video_is_turned_upright(tmp_path, turns):
    upright = WALL[:, :160]
    video = write_video(tmp_path / "a.mp4", [np.rot90(upright, -turns)] * 2, rotation=90 * turns)
    assert differs_by(stills_of(video, tmp_path)[0], upright) < 10


def test_a_photo_is_turned_upright_and_has_its_focal_length(tmp_path):
    upright, exif = WALL[:, :160], Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # turn it clockwise to see it
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 27
    Image.fromarray(np.rot90(upright)).save(tmp_path / "a.jpg", exif=exif, quality=95, subsampling=0)
    (still,) = stills_of(tmp_path, tmp_path)
    assert differs_by(still, upright) < 5
    assert still.lens.intrinsics.fx == pytest.approx(240 * 27 / 36)


def test_frames_are_picked_by_motion_and_the_sharp_ones_win(tmp_path):
    lefts = [0] * 20 + list(range(0, 320, 5))
    pictures = [WALL[:, left : left + 320] for left in lefts]
    pictures = [cv2.blur(rgb, (7, 7)) if number % 3 else rgb for number, rgb in enumerate(pictures)]
    stills = stills_of(write_video(tmp_path / "a.mp4", pictures), tmp_path)
    numbers = [round(10 * float(still.name.split("@")[1])) for still in stills]
    assert sum(number < 20 for number in numbers) == 1
    assert all(number % 3 == 0 for number in numbers)
    assert 15 <= min(np.diff([lefts[n] for n in numbers])) <= max(np.diff([lefts[n] for n in numbers])) <= 60


def test_the_ends_of_a_distance_are_found_by_their_stamps(tmp_path):
    video = write_video(tmp_path / "a.mp4", [WALL[:, :320]] * 5, [0, 40, 1500, 1540, 2000])
    marked = [still.name for still in stills_of(video, tmp_path, "0:01.5, A.mp4@1.9, 3m") if still.marks]
    assert marked == ["a.mp4@1.50", "a.mp4@2.00"]
    for text, cause in {
        "1,9,3": "ends before",
        "1,b.jpg,3": "nothing at",
        "1,2": "FROM,TO",
        "1,2,nan": "metres",
    }.items():
        with pytest.raises(BadInput, match=cause):
            stills_of(video, tmp_path, text)


def test_a_panorama_is_cut_into_faces_that_look_the_stated_ways(tmp_path):
    """Each pixel's colour is its direction."""
    latitude, longitude = np.meshgrid(np.linspace(-90, 90, 256), np.linspace(-180, 180, 512), indexing="ij")
    down, around = np.radians(latitude), np.radians(longitude)
    ways = np.dstack([np.cos(down) * np.sin(around), np.sin(down), np.cos(down) * np.cos(around)])
    Image.fromarray(np.uint8(128 + 120 * ways)).save(tmp_path / "a.png")
    stills = stills_of(tmp_path, tmp_path)
    assert [still.face for still in stills] == [0, 1, 2, 3]
    for still, turn in zip(stills, panoramas.PANORAMA_FROM_FACE, strict=True):
        rays = still.lens.intrinsics.rays() @ turn.T
        assert differs_by(still, 128 + 120 * rays / np.linalg.norm(rays, axis=2, keepdims=True)) < 1.5
        assert turn[1, 2] > 0.2  # down


def test_real_panoramas_are_told_from_wide_photos(data_dir):
    for path in (data_dir / "panoramas").glob("*.hdr"):
        light = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        picture = np.uint8(255 * np.clip(0.3 * light / np.median(light), 0, 1) ** (1 / 2.2))
        assert panoramas.are_panoramas([picture])
        assert not any(panoramas.are_panoramas([picture[200:360, x : x + 320]]) for x in range(0, 700, 100))


def test_a_tiny_video_is_refused_before_anything_is_followed(tmp_path):
    video = write_video(tmp_path / "a.mp4", [WALL[:28, k : k + 160] for k in range(3)])
    with pytest.raises(BadInput, match="under 120 pixels"):
        stills_of(video, tmp_path)
