import struct
from dataclasses import replace

import numpy as np
import pytest

from sage_nav.errors import BadInput
from sage_nav.splats import read_splats, spatial_order, write_splats


@pytest.mark.parametrize("degree", range(4))
def test_plain_ply_keeps_values_and_order(random_gaussians, tmp_path, degree):
    written = random_gaussians(300, degree)
    write_splats(tmp_path / "a.ply", written)
    read = read_splats(tmp_path / "a.ply")
    for name in ("means", "quats_wxyz", "scales_m", "opacities", "sh"):
        assert getattr(read, name).dtype == np.float32
        np.testing.assert_allclose(getattr(read, name), getattr(written, name), atol=2e-6)


def test_compressed_ply_keeps_its_name_and_order(random_gaussians, tmp_path):
    written = random_gaussians(3000, degree=2)
    write_splats(tmp_path / "a.ply", written, compressed=True)
    read = read_splats(tmp_path / "a.ply")
    assert (tmp_path / "a.ply").stat().st_size < 3000 * (16 + 24 + 2)
    np.testing.assert_allclose(read.means, written.means, atol=6 / 2046 + 1e-5)
    np.testing.assert_allclose(read.scales_m, written.scales_m, rtol=0.003)
    np.testing.assert_allclose(read.opacities, written.opacities, atol=1 / 500)
    np.testing.assert_allclose(read.sh, written.sh, atol=1 / 60)
    assert np.abs((read.quats_wxyz * written.quats_wxyz).sum(axis=1)).min() > 0.9999


def test_spatial_order_makes_runs_compact_and_take_keeps_rows_together(random_gaussians):
    cloud = random_gaussians(64 * 256)
    order = spatial_order(cloud.means)
    ordered = cloud.take(order)
    assert sorted(order) == list(range(len(cloud)))
    assert np.median(np.ptp(ordered.means.reshape(256, 64, 3), axis=1)) < 6 / 4
    np.testing.assert_array_equal(ordered.features[5], cloud.features[order[5]])


def test_a_trained_ply_agrees_with_its_copy_in_another_format(data_dir):
    stem = data_dir / "splat_formats/metalsplatter/test-splat.3-points-from-train.ply"
    read = read_splats(stem)
    rows = np.array(list(struct.iter_unpack("<6f8B", stem.with_suffix(".splat").read_bytes())))
    assert read.sh_degree == 3
    np.testing.assert_allclose(np.hstack([read.means, read.scales_m]), rows[:, :6], rtol=1e-5)
    np.testing.assert_allclose(read.base_colors, rows[:, 6:9] / 255, atol=0.005)
    np.testing.assert_allclose(read.opacities, rows[:, 9] / 255, atol=0.005)
    np.testing.assert_allclose(read.quats_wxyz, rows[:, 10:] / 128 - 1, atol=0.01)
    floats = np.frombuffer(stem.read_bytes()[-3 * 62 * 4 :], "<f4").reshape(3, 62)
    np.testing.assert_array_equal(read.sh[:, 1:, 1], floats[:, 24:39])  # all red, then green, then blue


@pytest.mark.parametrize("name", ["beetle.ascii.ply", "beetle.binary.ply"])
def test_a_mesh_is_called_a_mesh(data_dir, name):
    with pytest.raises(BadInput, match="mesh"):
        read_splats(data_dir / "splat_formats/metalsplatter" / name)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "not a PLY"),
        (lambda content: content[:100], "header has no end"),
        (lambda content: content[:-1], "cut short"),
        (lambda content: content[:-4] + struct.pack("<f", np.nan), "Gaussian 9 has NaN"),
        (lambda content: content.replace(b"vertex 10", b"vertex 99999999999"), "limit"),
        (lambda content: content.replace(b"vertex 10", b"vertex -1"), "count"),
        (lambda content: content.replace(b"vertex 10", b"vertex"), "count"),
        (lambda content: content.replace(b"float x", b"double x"), "double"),
        (lambda content: content.replace(b"binary_little_endian", b"ascii"), "little-endian"),
        (lambda content: content.replace(b"property float scale_2\n", b""), "three scales"),
    ],
)
def test_a_damaged_file_names_the_cause(random_gaussians, tmp_path, damage, cause):
    path = tmp_path / "a.ply"
    write_splats(path, random_gaussians(10))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(BadInput, match=cause):
        read_splats(path)


def test_what_cannot_be_read_or_written_says_so(random_gaussians, tmp_path):
    with pytest.raises(BadInput, match="cannot read"):
        read_splats(tmp_path / "missing.ply")
    with pytest.raises(BadInput, match="cannot write"):
        write_splats(tmp_path / "missing/a.ply", random_gaussians(1))
    with pytest.raises(BadInput, match="NaN or infinite means"):
        write_splats(tmp_path / "a.ply", replace(random_gaussians(1), means=np.full((1, 3), np.inf)))
