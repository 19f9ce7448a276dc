import io
import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import ezdxf
import numpy as np
import pytest
from ezdxf.render import forms
from hypothesis import given, settings
from hypothesis import strategies as st

from pendulum_kit.scene import dxf
from pendulum_kit.scene.shape import Shape

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 2, 3)]
BRICK = forms.cube().translate(0.5, 0.5, 0.5).scale(1, 2, 3)


def new(version="R2010", units=0):
    return ezdxf.new(version, units=units)


def content(drawing, fmt="asc"):
    stream = io.BytesIO() if fmt == "bin" else io.StringIO()
    drawing.write(stream, fmt=fmt)
    return stream.getvalue() if fmt == "bin" else drawing.encode(stream.getvalue())


def bare(corners=TRIANGLE):
    """A file with no header, and one face."""
    tags = [f"{10 * (a + 1) + i}\n{p[a]}\n" for i, p in enumerate(corners) for a in range(3)]
    return f"0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\n0\n{''.join(tags)}0\nENDSEC\n0\nEOF\n".encode()


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("dxf") / "part.dxf"

    def load(source, **arguments):
        path.write_bytes(source if isinstance(source, bytes) else content(source))
        return Shape.from_dxf(path, **arguments)

    return load


def points(shape):
    return {tuple(point) for point in shape.vertices().round(9).tolist()}


def volume(shape):
    return np.linalg.det(shape.vertices()[shape.triangles]).sum() / 6


def area(shape):
    a, b, c = shape.vertices()[shape.triangles].transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def with_triangle_block(name="A", **options):
    drawing = new()
    drawing.blocks.new(name, **options).add_3dface(TRIANGLE)
    return drawing


def nested(depth, copies=1):
    drawing = with_triangle_block("B1")
    for level in range(2, depth + 1):
        block = drawing.blocks.new(f"B{level}")
        for _ in range(copies):
            block.add_blockref(f"B{level - 1}", (1, 0, 0))
    drawing.modelspace().add_blockref(f"B{depth}", (1, 0, 0))
    return drawing


@pytest.mark.parametrize("fmt", ["asc", "bin"])
@pytest.mark.parametrize(
    ("version", "entity"),
    [
        ("R12", "3dfaces"),
        ("R12", "polyface"),
        ("R2000", "polyface"),
        ("R2010", "mesh"),
        ("R2018", "3dfaces"),
    ],
)
def test_brick_loads_from_every_version_format_and_entity(load, fmt, version, entity):
    drawing = new(version)
    getattr(BRICK, f"render_{entity}")(drawing.modelspace())
    brick = load(content(drawing, fmt))
    assert points(brick) == {(x, y, z) for x in (0, 1) for y in (0, 2) for z in (0, 3)}
    assert (len(brick.triangles), volume(brick)) == (12, pytest.approx(6))


def test_polygon_mesh_loads(load):
    drawing = new()
    net = drawing.modelspace().add_polymesh((3, 4))
    for i, j in np.ndindex(3, 4):
        net.set_mesh_vertex((i, j), (i, j, 5))
    assert area(load(drawing)) == pytest.approx(6)


@pytest.mark.parametrize("transposed", [False, True])
def test_closed_polygon_mesh_is_a_whole_tube(load, transposed):
    drawing = new()
    tube = drawing.modelspace().add_polymesh((2, 8) if transposed else (8, 2))
    for i, height in np.ndindex(8, 2):
        corner = (np.cos(i * np.pi / 4), np.sin(i * np.pi / 4), height)
        tube.set_mesh_vertex((height, i) if transposed else (i, height), corner)
    tube.close(m_close=not transposed, n_close=transposed)
    shape = load(drawing)
    assert (len(shape.triangles), area(shape)) == (16, pytest.approx(16 * np.sin(np.pi / 8)))


def test_polygon_mesh_closed_both_ways_encloses_a_volume(load):
    drawing = new()
    ring = drawing.modelspace().add_polymesh((4, 4))
    for i, (x, y) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        for j, (size, z) in enumerate([(1, 0), (2, 0), (2, 1), (1, 1)]):
            ring.set_mesh_vertex((i, j), (size * x, size * y, z))
    ring.close(m_close=True, n_close=True)
    assert abs(volume(load(drawing))) == pytest.approx(4**2 - 2**2)


def test_smoothed_polygon_mesh_shows_its_surface_and_not_its_control_points(load):
    drawing = new()
    net = drawing.modelspace().add_polymesh((2, 2), {"m_smooth_density": 3, "n_smooth_density": 3})
    for vertex in net.vertices:
        vertex.dxf.flags, vertex.dxf.location = 64 + 16, (0, 0, 9)
    net.append_vertices([(i, j, 0) for i, j in np.ndindex(3, 3)], {"flags": 64 + 8})
    assert area(load(drawing)) == pytest.approx(4)
    del net.vertices[-1]
    with pytest.raises(ValueError, match="3 by 3 has 8 vertices"):
        load(drawing)


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b"\r\r\n"),
        lambda data: data.replace(b"\n", b" \n"),
        lambda data: data.replace(b"\n0\n3DFACE", b"\n  0\n3DFACE").rstrip(),
        lambda data: b"\xef\xbb\xbf" + data + b"\x1a",
        lambda data: b"\n999\nmade by Caf\xe9 CAD\n" + data + b"\n\n",
        lambda data: data.decode().encode("utf-16"),
        lambda data: b"999\n\x81\x8d\x90\n" + data,
    ],
)
def test_line_ends_marks_and_comments_change_nothing(load, resave):
    assert points(load(resave(bare()))) == set(TRIANGLE)


@pytest.mark.parametrize(
    ("version", "encoding", "names"),
    [("R2000", "cp1251", "ЖЗ"), ("R2000", "cp932", "アヂ"), ("R2018", "cp1252", "Åθ")],
)
def test_block_names_in_any_code_page_stay_apart(load, version, encoding, names):
    drawing = new(version)
    drawing.encoding = encoding
    for height, name in enumerate(names):
        drawing.blocks.new(name).add_3dface([(0, 0, height), (1, 0, height), (0, 1, height)])
        drawing.modelspace().add_blockref(name, (0, 0, 0))
    assert {z for _, _, z in points(load(drawing))} == {0, 1}


def test_blocks_and_meshes_load_without_a_header(load):
    drawing = new()
    BRICK.render_mesh(drawing.blocks.new("A"))
    drawing.modelspace().add_blockref("A", (0, 0, 0), {"xscale": 2})
    data = content(drawing)
    data = data[
        data.index(b"  0\nSECTION\n  2\nBLOCKS") : data.index(b"  0\nSECTION\n  2\nOBJECTS")
    ]
    assert volume(load(data + b"0\nEOF\n")) == pytest.approx(12)


@pytest.mark.parametrize("fourth", [[], [TRIANGLE[0]], [TRIANGLE[2]]])
def test_face_with_a_repeated_or_missing_corner_is_one_triangle(load, fourth):
    shape = load(bare([*TRIANGLE[1:], TRIANGLE[0]] if not fourth else TRIANGLE + fourth))
    assert (len(shape.triangles), points(shape)) == (1, set(TRIANGLE))


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize(
    ("outline", "expected"),
    [([(0, 0), (2, 1), (4, 0), (2, 3)], 4), ([(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)], 3)],
)
def test_hollow_faces_are_not_filled_in(load, outline, expected, start):
    drawing = new()
    with drawing.modelspace().add_mesh().edit_data() as mesh:
        mesh.add_face([(x, 7, z) for x, z in outline[start:] + outline[:start]])
    assert area(load(drawing)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("units", "metres"), [(0, 1), (1, 0.0254), (4, 0.001), (6, 1), (9, 2.54e-5)]
)
def test_file_units_become_metres_and_scale_multiplies_them(load, units, metres):
    drawing = new(units=units)
    drawing.modelspace().add_3dface(TRIANGLE)
    assert load(drawing, scale=2).vertices().max() == pytest.approx(6 * metres)


def test_part_is_placed_like_any_shape(load):
    part = load(
        bare(),
        length_direction=(0, 1, 0),
        width_direction=(-1, 0, 0),
        r=(10, 0, 0),
        r_shape=(0, 0, 1),
        color="red",
    )
    assert points(part) == {(10, 0, 1), (10, 1, 1), (8, 0, 4)}
    with pytest.raises(ValueError, match="resize it with scale"):
        load(bare(), length=2)


def test_nested_block_is_scaled_turned_and_moved_from_its_base_point(load):
    drawing = with_triangle_block(base_point=(1, 0, 0))
    drawing.blocks.new("B").add_blockref("A", (0, 0, 1), {"rotation": 90, "xscale": 2})
    drawing.modelspace().add_blockref("b", (10, 0, 0), {"xscale": -3})
    assert points(load(drawing)) == {(10, -2, 1), (10, 0, 1), (16, -2, 4)}


def test_mirrored_block_still_faces_outward(load):
    drawing = new()
    BRICK.render_mesh(drawing.blocks.new("A"))
    drawing.modelspace().add_blockref("A", (0, 0, 0), {"yscale": -1})
    assert volume(load(drawing)) == pytest.approx(6)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(
    st.integers(-180, 180),
    st.tuples(*[st.sampled_from([-2, 0.5, 1])] * 3),
    st.sampled_from([(0, 0, 1), (0, 0, -1), (1, 2, 2)]),
)
def test_arrays_of_blocks_land_where_ezdxf_explodes_them(load, rotation, scales, extrusion):
    drawing = with_triangle_block(base_point=(1, 1, 0))
    insert = drawing.modelspace().add_blockref(
        "A", (3, 4, 5), {"rotation": rotation, "extrusion": extrusion}
    )
    insert.dxf.xscale, insert.dxf.yscale, insert.dxf.zscale = scales
    insert.grid(size=(2, 3), spacing=(7, 11))
    faces = [face for copy in insert.multi_insert() for face in copy.virtual_entities()]
    expected = np.array([corner.xyz for face in faces for corner in face.wcs_vertices()])
    found = load(drawing).vertices()
    distances = np.linalg.norm(found[:, None] - expected, axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-9


def test_skipped_entities_are_reported_at_every_load(load):
    drawing = new()
    model = drawing.modelspace()
    model.add_3dface(TRIANGLE)
    model.add_3dface(TRIANGLE, {"invisible": 1})
    model.add_blockref("GONE", (0, 0))
    for y in (1, 2):
        model.add_line((0, 0), (1, y))
    data = content(drawing)
    for _ in range(2):
        with pytest.warns(UserWarning, match="skipped 2 LINE, 1 hidden 3DFACE, 1 INSERT of 'GONE'"):
            assert len(load(data).triangles) == 1


def test_same_file_gives_the_same_mesh_and_an_edited_one_does_not(load):
    now = np.zeros(1)
    assert load(bare()).encode(now)["mesh"] is load(bare(), scale=3).encode(now)["mesh"]
    assert load(bare([(0, 0, 0), (1, 0, 0), (0, 2, 4)])).vertices().max() == 4


def test_round_part_is_lit_smoothly_but_keeps_its_rims(load):
    drawing = new()
    forms.cylinder(24).render_mesh(drawing.modelspace())
    mesh = load(drawing)._mesh
    on_wall = np.abs(mesh.normals[:, 2]) < 1e-6
    assert np.abs(mesh.normals[~on_wall, 2]) == pytest.approx(1)
    assert np.abs((mesh.normals * mesh.vertices)[on_wall].sum(axis=1)).min() > 0.998


def test_drawing_without_faces_says_what_it_holds_and_how_to_export(load):
    flat, solid = new(), new()
    flat.modelspace().add_circle((0, 0), 1)
    solid.modelspace().add_3dsolid().sat = ["400 0 1 0"]
    for drawing, holds in [
        (flat, "2D lines.*1 CIRCLE"),
        (solid, "ACIS.*1 3DSOLID"),
        (new(), "nothing"),
    ]:
        with pytest.raises(ValueError, match=f"part.dxf .*{holds}.*Export a mesh"):
            load(drawing)


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_truncated_file_is_refused_wherever_it_stops(load, fmt):
    data = content(nested(2), fmt)
    for length in [*range(30, len(data), 997), len(data) - 4]:
        with pytest.raises(ValueError, match="truncated"):
            load(data[:length])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a DXF"),
        (b"AC1032\0\0\0\xff", "not a DXF"),
        (b"solid part\nfacet normal 0 0 1\n", "not a DXF"),
        (bare().replace(b"\n3\n", b"\nthree\n"), "damaged"),
        (bare().replace(b"\n3\n", b"\n3,5\n"), "damaged.*floating point.*line"),
        (bare().replace(b"\n3\n", b"\nnan\n"), "not finite"),
        (bare().replace(b"0\nENDSEC\n", b""), "damaged"),
    ],
)
def test_file_that_is_not_sound_dxf_is_refused(load, data, message):
    with pytest.raises(ValueError, match=message):
        load(data)


def test_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"arm\.dxf"):
        Shape.from_dxf(tmp_path / "arm.dxf")


def test_block_that_contains_itself_is_refused(load):
    drawing = nested(3)
    drawing.blocks["B1"].add_blockref("b3", (0, 0))
    with pytest.raises(ValueError, match="'B3', that contains itself"):
        load(drawing)


def test_nesting_is_allowed_up_to_its_limit(load):
    assert load(nested(16)).vertices()[:, 0].min() == 16
    with pytest.raises(ValueError, match="limit of 16 deep"):
        load(nested(17))


def test_oversized_file_is_refused(load):
    with pytest.raises(ValueError, match="limit of 20 MB"):
        load(bare() + b" " * dxf.MAX_BYTES)


@pytest.mark.parametrize(
    ("entity", "count", "message"),
    [(b"3DFACE", 100_001, "100,000 triangles"), (b"POINT", 200_001, "200,000 entities")],
)
def test_file_with_too_many_entities_is_refused_unread(load, monkeypatch, entity, count, message):
    monkeypatch.delattr(ezdxf, "read")
    with pytest.raises(ValueError, match=message):
        load(bare().replace(b"0\n3DFACE\n", b"0\n%s\n" % entity * count))


def test_small_file_that_asks_for_billions_of_triangles_is_refused_in_little_memory(load):
    array = with_triangle_block()
    array.modelspace().add_blockref("A", (0, 0)).grid(size=(32000, 32000), spacing=(1, 1))
    for data in (content(nested(12, copies=10)), content(array)):
        tracemalloc.start()
        with pytest.raises(ValueError, match="limit of 100,000 triangles"):
            load(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < dxf.MAX_BYTES + 5e6


def test_ezdxf_is_imported_only_to_read_a_file():
    code = "import sys, pendulum_kit as pk; pk.Shape('box'); sys.exit('ezdxf' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("part", "faces"), list(enumerate([680, 1893, 772, 1104, 224, 166, 88])))
def test_robot_part_has_its_stated_faces(part, faces):
    folder = os.environ.get("PENDULUM_KIT_ROBOT_PARTS")
    if not folder:
        pytest.skip("set PENDULUM_KIT_ROBOT_PARTS to the folder of Modelica's RobotR3 DXF files")
    assert len(Shape.from_dxf(Path(folder, f"b{part}.dxf")).triangles) == faces
