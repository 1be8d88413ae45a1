import numpy as np

from sage_nav.geometry import camera_pose
from sage_nav.mapping.surface.key_frames import choose_key_frames


def laps(count, frames_a_lap, radius_m):
    """A hand-held walk in circles, looking ahead."""
    rng = np.random.default_rng(0)
    angles = np.arange(count * frames_a_lap) * 2 * np.pi / frames_a_lap
    spots = np.column_stack([radius_m * np.cos(angles), radius_m * np.sin(angles), 1.4 + 0 * angles])
    pairs = zip(spots + rng.normal(0, 0.01, spots.shape), angles + np.pi / 2, strict=True)
    return np.array([camera_pose(spot, yaw, -0.4) for spot, yaw in pairs])


def test_a_short_recording_is_kept_whole():
    assert choose_key_frames(laps(2, 140, 1.0)) == list(range(280))
    assert choose_key_frames(laps(1, 1, 1.0)) == [0]


def test_more_laps_of_one_room_cost_no_more_and_leave_no_gap():
    for count in (1, 10):
        poses = laps(count, 900, 2.0)
        chosen = choose_key_frames(poses)
        assert 150 < len(chosen) <= 300 and chosen == sorted(set(chosen))
        assert np.linalg.norm(poses[::7, None, :3, 3] - poses[chosen, :3, 3], axis=2).min(axis=1).max() < 0.1


def test_a_longer_way_keeps_more_frames():
    assert len(choose_key_frames(laps(1, 3000, 40.0))) > 900


def test_a_camera_that_stands_still_needs_one_frame():
    assert len(choose_key_frames(np.repeat(laps(1, 1, 1.0), 1000, axis=0))) == 1
