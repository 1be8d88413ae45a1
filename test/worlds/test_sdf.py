import numpy as np
import pytest
import trimesh
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.worlds import RayCaster, read_world

BOX = "<box><size>2 1 0.5</size></box>"


def link(geometry=BOX, inside="", pose=""):
    return f"<link name='link'>{pose}<visual name='v'>{inside}<geometry>{geometry}</geometry></visual></link>"


def read_models(folder, models):
    (folder / "worlds").mkdir(exist_ok=True)
    (folder / "worlds/a.world").write_text(f"<sdf version='1.9'><world name='w'>{models}</world></sdf>")
    return read_world(folder)


def write_model(folder, name, content):
    (folder / "models" / name).mkdir(parents=True)
    (folder / "models" / name / "model.sdf").write_text(f"<sdf><model name='{name}'>{content}</model></sdf>")


def centers(world):
    return {instance.name: instance.bounds.mean(axis=0).round(5).tolist() for instance in world.instances}


def test_poses_compose_from_model_to_visual(tmp_path):
    body = link(inside="<pose>0 0.5 0 0 0 0</pose>", pose="<pose>1 0 0.25 0 0 0</pose>")
    world = read_models(tmp_path, f"<model name='sofa'><pose>10 20 0 0 0 1.5707963268</pose>{body}</model>")
    assert world.instances[0].bounds == pytest.approx(np.array([(9, 20, 0), (10, 22, 0.5)]))


@pytest.mark.parametrize(
    "pose",
    [
        "<pose degrees='true'>0 0 0 90 0 90</pose>",
        "<pose rotation_format='quat_xyzw'>0 0 0 0.5 0.5 0.5 0.5</pose>",
    ],
)
def test_roll_comes_before_yaw_about_fixed_axes(tmp_path, pose):
    world = read_models(tmp_path, f"<model name='sofa'>{pose}{link()}</model>")
    assert np.ptp(world.instances[0].bounds, axis=0) == pytest.approx([0.5, 2, 1])


def test_includes_frames_and_saved_state(tmp_path):
    write_model(tmp_path, "bed", f"<pose>0 0 7 0 0 0</pose>{link()}")
    world = read_models(
        tmp_path,
        f"""<include><uri>model://sun</uri></include>
        <include><uri>https://fuel.gazebosim.org/1.0/OpenRobotics/models/Ground Plane</uri></include>
        <include><uri>model://bed</uri></include>
        <frame name="corner"><pose>3 0 0 0 0 0</pose></frame>
        <include><uri>model://bed</uri><name>bed_2</name>
            <pose relative_to="corner">1 1 1 0 0 0</pose></include>
        <model name="sofa"><pose>9 9 9 0 0 0</pose>{link()}</model>
        <state><model name="sofa"><pose>5 5 1 0 0 0</pose></model></state>""",
    )
    assert centers(world) == {
        "ground_plane": [0, 0, 0],
        "bed": [0, 0, 7],
        "bed_2": [4, 1, 1],
        "sofa": [5, 5, 1],
    }
    assert world.bounds[:, 0] == pytest.approx([-1, 6])
    assert world.ground_z == 0


@pytest.mark.parametrize(
    ("geometry", "size"),
    [
        ("<cylinder><radius>1</radius><length>3</length></cylinder>", (2, 2, 3)),
        ("<capsule><radius>1</radius><length>3</length></capsule>", (2, 2, 5)),
        ("<sphere><radius>1.5</radius></sphere>", (3, 3, 3)),
        ("<ellipsoid><radii>1 2 3</radii></ellipsoid>", (2, 4, 6)),
        ("<plane><normal>1 0 0</normal><size>3 3</size></plane>", (0, 3, 3)),
        ("<mesh><uri>../cube.dae</uri><scale>2 3 4</scale></mesh>", (2, 3, 4)),
        ("<mesh><uri>file://cube.stl</uri><scale>-2 3 4</scale></mesh>", (2, 3, 4)),
    ],
)
def test_shapes_have_their_stated_size_and_colour(tmp_path, geometry, size):
    for suffix in ("dae", "stl"):
        trimesh.creation.box().export(tmp_path / f"cube.{suffix}")
    material = "<material><script><name>Gazebo/Red</name></script></material>"
    (instance,) = read_models(tmp_path, f"<model name='vase'>{link(geometry, material)}</model>").instances
    assert np.ptp(instance.bounds, axis=0) == pytest.approx(size, abs=0.02)
    assert instance.surfaces[0].color == pytest.approx([1, 0, 0])
    assert 0 in size or instance.mesh.volume > 0


@pytest.mark.parametrize(
    ("models", "cause"),
    [
        ("<include><uri>model://piano</uri></include>", "cannot find 'model://piano'"),
        ("<include><uri>model://loop</uri></include>", "include itself"),
        (f"<model name='a'><pose>1,5 0 0 0 0 0</pose>{link()}</model>", "needs 6 finite numbers"),
        ("<model name='a'><pose relative_to='b'/></model>", "relative to 'b'"),
        ("<model name='a'><pose relative_to='a'/></model>", "relative to itself"),
        (f"<model name='a'>{link('<heightmap/>')}</model>", "<heightmap> geometry is not supported"),
        ("<model>", "not valid XML"),
        ("", "no geometry"),
    ],
)
def test_a_broken_world_says_why(tmp_path, models, cause):
    write_model(tmp_path, "loop", "<include><uri>model://loop</uri></include>")
    with pytest.raises(BadInput, match=cause):
        read_models(tmp_path, models)


def test_the_aws_house_agrees_with_its_published_map(data_dir):
    folder = data_dir / "aws_small_house"
    world = read_world(folder)
    assert len(world.instances) == 87
    assert world.ground_z == pytest.approx(0, abs=0.005)
    assert (
        sum(any(s.texture for s in instance.surfaces) for instance in world.instances) == 83
    )  # no ball or carpet

    image = np.array(Image.open(folder / "maps/turtlebot3_waffle_pi/map.pgm"))[::-1]
    occupied = (np.argwhere(image == 0)[:, ::-1] + 0.5) * 0.05 - 12.5
    angles = np.linspace(0, 2 * np.pi, 360)
    directions = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    hits = RayCaster(world).cast((0, -3, 0.15), directions)[:, None] * directions[:, :2] + (0, -3)
    assert np.median(np.linalg.norm(hits[:, None] - occupied, axis=2).min(axis=1)) < 0.1
