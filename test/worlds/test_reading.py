import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import trimesh
from PIL import Image

from sage_nav.errors import BadInput
from sage_nav.worlds import Surface, read_world
from sage_nav.worlds.mesh_files import Node
from sage_nav.worlds.naming import find_instances

Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])


def scene_of(boxes, source_from_world=None, parents=None):
    scene = trimesh.Scene()
    for parent in set((parents or {}).values()) - boxes.keys():
        scene.graph.update(parent, scene.graph.base_frame)
    for name, (low, high, color) in boxes.items():
        mesh = trimesh.creation.box(bounds=[low, high])
        mesh.visual.vertex_colors = np.array([*color, 255], np.uint8)
        if source_from_world is not None:
            mesh.apply_transform(source_from_world)
        scene.add_geometry(mesh, node_name=name, geom_name=name, parent_node_name=(parents or {}).get(name))
    return scene


def by_name(path, **options):
    return {instance.name: instance for instance in read_world(path, **options).instances}


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
@pytest.mark.parametrize("source_from_world", [np.eye(4), Y_UP], ids=["z up", "y up"])
def test_boxes_come_back_z_up_with_their_names_and_colours(tmp_path, boxes, suffix, source_from_world):
    scene_of(boxes, source_from_world).export(tmp_path / f"home{suffix}")
    world = read_world(tmp_path)
    assert {instance.name for instance in world.instances} == boxes.keys()
    for instance in world.instances:
        assert instance.bounds == pytest.approx(boxes[instance.name][:2], abs=1e-5)
        assert instance.surfaces[0].color[0] * 255 == pytest.approx(boxes[instance.name][2], abs=1)
    assert world.world_from_source @ source_from_world == pytest.approx(np.eye(4))
    assert world.ground_z == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("source_from_world", [np.eye(4), Y_UP], ids=["z up", "y up"])
def test_up_is_found_in_a_corridor_that_is_taller_than_wide(tmp_path, boxes, source_from_world):
    narrow = {name: box * [(1, 0.5, 1), (1, 0.5, 1), (1, 1, 1)] for name, box in boxes.items()}
    scene_of(narrow, source_from_world).export(tmp_path / "corridor.glb")
    assert by_name(tmp_path)["sofa"].bounds == pytest.approx(narrow["sofa"][:2], abs=1e-5)


def test_centimetres_are_refused_until_a_scale_is_given(tmp_path, boxes):
    scene_of(boxes, np.diag([100, 100, 100, 1])).export(tmp_path / "home.obj")
    with pytest.raises(BadInput, match=r"700 x 400 m.*--scale"):
        read_world(tmp_path)
    assert by_name(tmp_path, scale=0.01)["sofa"].bounds == pytest.approx(boxes["sofa"][:2])


@pytest.mark.parametrize("up", ["x", "y", "z", "-x", "-y", "-z"])
def test_a_given_up_axis_becomes_z_by_a_rotation(tmp_path, boxes, up):
    scene_of(boxes).export(tmp_path / "home.glb")
    rotation = read_world(tmp_path, up=up).world_from_source[:3, :3]
    axis = np.eye(3)["xyz".index(up[-1])] * (-1 if "-" in up else 1)
    assert rotation @ axis == pytest.approx([0, 0, 1])
    assert np.linalg.det(rotation) == pytest.approx(1)


def test_parts_join_and_containers_split(tmp_path, boxes):
    gray = (99, 99, 99)
    parts = {
        "fridge_door": [(4, 0.8, 0), (4.6, 0.85, 1.8), gray],
        "Cube.001": [(4, 0.2, 0), (4.6, 0.8, 1.8), gray],
        "table_top": [(4, 3, 0.7), (5, 3.8, 0.75), gray],
        "table_leg_1": [(4.4, 3.3, 0), (4.5, 3.4, 0.7), gray],
        "cushion": [(0.3, 0.3, 0.8), (0.7, 0.7, 0.9), gray],
    }
    parents = dict.fromkeys(boxes, "ground_floor")
    parents |= {"fridge_door": "fridge", "Cube.001": "fridge", "cushion": "sofa"}
    scene_of(boxes | parts, parents=parents).export(tmp_path / "home.glb")
    found = by_name(tmp_path)
    assert found.keys() == {*boxes, "fridge", "table", "cushion"}
    assert found["table"].bounds == pytest.approx(np.array([(4, 3, 0), (5, 3.8, 0.75)]))


def test_gltf_with_repeated_names_several_primitives_and_linear_colours(tmp_path, boxes):
    for name, content in scene_of(boxes).export(file_type="gltf").items():
        (tmp_path / name).write_bytes(content)
    header = json.loads((tmp_path / "model.gltf").read_text())
    header["asset"]["generator"] = "another tool"
    nodes = {node["name"]: node for node in header["nodes"]}
    nodes["wall_1"]["name"] = nodes["wall_2"]["name"] = "wall"
    header["meshes"][nodes["chair_2"]["mesh"]]["primitives"] *= 2
    (tmp_path / "model.gltf").write_text(json.dumps(header))
    found = by_name(tmp_path)
    assert found.keys() == boxes.keys() - {"wall_1"} | {"wall"}
    assert len(found["chair_2"].surfaces) == 2
    assert found["floor"].surfaces[0].color[0] * 255 == pytest.approx([202] * 3, abs=1)  # linear 150 of 255

    next(tmp_path.glob("*.bin")).unlink()
    with pytest.raises(BadInput, match=r"\.bin, which is missing"):
        read_world(tmp_path)


def test_obj_with_groups_materials_and_relative_indices(tmp_path):
    Image.new("RGB", (2, 2), (0, 200, 0)).save(tmp_path / "rug.png")
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl rug\nmap_Kd C:\\art\\rug.png\n")
    (tmp_path / "a.obj").write_text(
        "\ufeffmtllib a.mtl\ng floor\nv 0 0 0\nv 4 0 0\nv 0 4 0\nvt 0 0\nusemtl rug\nf -3/-1 -2/-1 -1/-1\n"
        "g\tback wall\nv 0 0 0\nv 4 0 0\nv 0 0 2\nusemtl red\nf -3 -2 -1\n",
        encoding="utf-8",
        newline="\r\n",
    )
    found = by_name(tmp_path)
    assert found["floor"].bounds[1] == pytest.approx([4, 4, 0])
    assert found["floor"].surfaces[0].texture.getpixel((0, 0)) == (0, 200, 0)
    assert found["back wall"].surfaces[0].color == pytest.approx([1, 0, 0])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.glb", b"", "is broken"),
        ("a.glb", b"glTF\2\0\0\0", "is broken"),
        ("a.gltf", b'{"extensionsRequired": ["KHR_draco_mesh_compression"]}', "without compression"),
        ("a.gltf", b'{"scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]}', "more than one parent"),
        ("a.obj", b"hello", "no triangles"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv nan 1 0\nf 1 2 3", "NaN"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9", "is broken"),
        ("a.fbx", b"", "not a mesh world"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=f"{name}.*{cause}"):
        read_world(tmp_path / name)


def test_a_folder_holds_exactly_one_world(tmp_path):
    with pytest.raises(BadInput, match="does not exist"):
        read_world(tmp_path / "absent")
    with pytest.raises(BadInput, match="no mesh world"):
        read_world(tmp_path)
    for name in ("a.world", "b.sdf"):
        (tmp_path / name).touch()
    with pytest.raises(BadInput, match="several worlds"):
        read_world(tmp_path)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, sage_nav.worlds; assert not {'trimesh', 'numba', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_narrow_house_of_two_storeys_stands_on_its_floors(tmp_path):
    parts = {f"Floor.00{n}": [(0, 0, 2.8 * n - 0.2), (7, 4, 2.8 * n)] for n in range(3)}
    parts |= {f"wall_{y}": [(0, y, 0), (7, y + 0.1, 5.6)] for y in (-0.1, 4)}
    scene = trimesh.Scene({name: trimesh.creation.box(bounds=bounds) for name, bounds in parts.items()})
    scene.export(tmp_path / "house.glb")
    assert (read_world(tmp_path / "house.glb").world_from_source == np.eye(4)).all()


def test_the_parts_of_a_warehouse_s_racks_are_joined_in_little_memory():
    def part(name, x, z):
        return Node(name, [Surface(np.eye(3) + np.array([x, 0, z]), np.array([[0, 1, 2]]))], [])

    parts = [part(f"rack_leg_{2 * n + z}", 3 * n, z) for n in range(1000) for z in (0, 1)]
    tracemalloc.start()
    racks = find_instances(Node("", [], parts), "warehouse")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [rack.bounds[:, ::2].tolist() for rack in racks] == [
        [[3 * n, 0], [3 * n + 1, 2]] for n in range(1000)
    ]
    assert peak_bytes < 30e6
