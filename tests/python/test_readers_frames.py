"""The readers of frames, checked against a dump of the same run with all digits, parsed here."""
import gzip
import os
import pickle
import shutil
import tracemalloc
import warnings

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from reader_runs import BED, ROOT, simulate
from scree.readers import ReadError, ReadWarning, read

pytestmark = pytest.mark.filterwarnings("error::scree.readers.ReadWarning")

COLUMNS = "id type x y z vx vy vz radius"
# The name of each dump, and its `dump_modify`.
TEXT_DUMPS = {"all.txt": "", "all.txt.gz": "", "each_*.txt": "pad 5", "each_*.gz": "",
              "labelled": "label bed", "sorted.txt": "sort -5", "all.bin": "", "each_*.bin": ""}
VTK_DUMPS = {"text_*.vtk": "", "binary_*.vtk": "binary yes", "text_*.vtp": "", "binary_*.vtp": "binary yes",
             "text_*.vtu": "", "binary_*.vtu": "binary yes", "list_*.pvtp": "", "list_*.pvtu": "",
             "zlib_*.vtp": "compressor zlib", "lzma_*.vtu": "compressor lzma", "lz4_*.vtp": "compressor lz4",
             "sorted_*.vtp": "sort -5", "plain.vtkhdf": "", "zlib.vtkhdf": "compressor zlib"}
CHAINS = ["chains.txt", "chains_*.vtk", "chains_*.vtp", "chains_*.vtu", "chains.vtkhdf"]
PLATES = {"plate_*.vtk": "", "plate_binary_*.vtk": "binary yes", "plate_*.vtp": "", "plate.vtkhdf": ""}
ELEMENTS = {"names.txt": "", "names_*.vtk": "", "names_binary_*.vtk": "binary yes", "names_*.vtp": "",
            "names_zlib_*.vtp": "compressor zlib"}


def dumps(style, names, words):
    lines = []
    for name, change in names.items():
        dump = "d_" + "".join(filter(str.isalnum, name))
        lines.append(f"dump {dump} all {style} 100 {name} {words}")
        if change:
            lines.append(f"dump_modify {dump} {change}")
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("a run [1]"), BED + "set atom 7 type 2\n"
                    + dumps("custom", TEXT_DUMPS, COLUMNS) + dumps("custom/vtk", VTK_DUMPS, COLUMNS)
                    + dumps("contacts", dict.fromkeys(CHAINS, ""), "")
                    + dumps("mesh/vtk", PLATES, "area id plate")
                    + "".join(dumps("custom/vtk" if ".vt" in name else "custom",
                                    {name: change + " element sand " + "steel" * 20}, "id element")
                              for name, change in ELEMENTS.items()) + f"""
        dump exact all custom 100 exact_*.txt {COLUMNS} omegax omegay omegaz fx fy fz tqx tqy tqz mass
        dump_modify exact format "%d %d{' %.17g' * 17}"
        dump atom all atom 100 atom.dump
        dump xyz all xyz 100 all.xyz
        dump atom_vtk all atom/vtk 100 atom_*.vtk
        dump stl all mesh/stl 100 plate.stl plate
        dump stl_binary all mesh/stl 100 plate_binary.stl.gz binary plate
        dump stl_each all mesh/stl 100 plate_*.stl plate
        fix turn all move/mesh mesh plate rotate origin 0 0 0 axis 0 0 1 period 1
        dump corners all mesh/vtk 100 corners_*.vtp output interpolate vel plate
        compute pairs all pair/gran/local id force
        dump local all local 100 local.txt c_pairs[1] c_pairs[2] c_pairs[6]
        dump_modify local label PAIRS
        dump blocks all custom/vtm 100 blocks_*.vtm particle_properties id radius vx vy vz meshes all
        fix fields all ave/continuum 50 2 100 width 0.01 cells 2 3 4 file fields.txt
        dump image all continuum/vtk 100 fields_*.vti fields
        dump points all continuum/vtk 100 fields_*.vtp fields
        run 200
        write_data end.data
        write_restart end.restart
        write_dump all image end.png type diameter size 60 40
        write_dump all image end.ppm type diameter size 60 40
        """)


def exact(run, step):
    rows = np.loadtxt(run / f"exact_{step}.txt", skiprows=9)
    return dict(id=rows[:, 0], type=rows[:, 1], position=rows[:, 2:5], velocity=rows[:, 5:8],
                radius=rows[:, 8], omega=rows[:, 9:12], force=rows[:, 12:15], torque=rows[:, 15:18],
                mass=rows[:, 18])


def read_dump(run, name):
    if "lz4" in name:
        pytest.importorskip("vtkmodules")
    return read(run / name, columns=COLUMNS if name.endswith(".bin") else None)


@pytest.mark.parametrize("name", [*TEXT_DUMPS, *VTK_DUMPS])
def test_each_format_gives_the_particles_in_id_order(run, name):
    series = read_dump(run, name)
    # Text has six digits, and VTK's points are single.
    tolerance = 0 if name.endswith((".bin", ".vtkhdf")) else 5.1e-6
    for frame, step in zip(series, [0, 100, 200], strict=True):
        truth = exact(run, step)
        for array in ("id", "type", "position", "velocity", "radius"):
            assert_allclose(frame[array], truth[array], rtol=tolerance)
        assert_array_equal(frame["vy"], frame["velocity"][:, 1])
        assert (frame["id"].dtype, frame["vx"].dtype) == (np.int64, np.float64)
        assert frame.step == (None if name.endswith(".vtkhdf") else step)
        assert frame.time == (pytest.approx(step * 1e-5) if name in VTK_DUMPS else None)
        assert_allclose([frame.box.origin, frame.box.lengths], [[-0.05, -0.05, -0.01], [0.1, 0.1, 0.11]])
        table = frame.to_pandas()
        assert sorted(table) == sorted(COLUMNS.split())
        assert_array_equal(table[["x", "vz"]], np.c_[frame["position"][:, 0], frame["velocity"][:, 2]])


@pytest.mark.parametrize("name, arrays", [("atom.dump", ["id", "position"]), ("all.xyz", ["position"]),
                                          ("atom_*.vtk", ["id", "position", "velocity", "omega", "force"]),
                                          ("blocks.vtm.series", ["id", "position", "velocity"])])
def test_the_fixed_styles_give_the_same_vectors(run, name, arrays):
    frame = read(run / name)[-1]
    for array in arrays:
        # A scaled position has six digits of the box's length.
        assert_allclose(frame[array], exact(run, 200)[array], rtol=5.1e-6, atol=1e-7 * (name == "atom.dump"))
    assert frame.step == 200


@pytest.mark.parametrize("name", ELEMENTS)
def test_elements_are_text(run, name):
    assert list(read(run / name)[0]["element"][5:8]) == ["sand", "steel" * 20, "sand"]


def test_a_series_is_a_sequence(run):
    series = read(run / "text.vtp.series")
    assert (len(series), list(series.steps)) == (3, [0, 100, 200])
    assert_allclose(series.times, [0, 0.001, 0.002])
    assert [frame.step for frame in series[::-2]] == [200, 0]
    assert series[-2].scene["units"] == "si"
    assert read(run / "all.txt").times is None
    with pytest.raises(IndexError, match="no frame 3 in a series of 3"):
        series[3]
    with pytest.raises(TypeError, match="choose a frame"):
        series["id"]
    with pytest.raises(KeyError, match="no 'omega'; its arrays are .*radius"):
        series[0]["omega"]


@pytest.mark.parametrize("name", ["all.txt.gz", "all.bin", "each_*.txt", "plain.vtkhdf", "text.vtk.series"])
def test_a_series_can_go_to_another_process_and_folder(run, name, monkeypatch, tmp_path):
    monkeypatch.chdir(run)
    series = read(name)
    last = series[2].to_pandas()
    monkeypatch.chdir(tmp_path)
    assert pickle.loads(pickle.dumps(series))[2].to_pandas().equals(last)


@pytest.mark.parametrize("name", CHAINS)
def test_contacts_join_the_centres_of_their_particles(run, name):
    frame, truth = read(run / name)[-1], exact(run, 200)
    pairs = frame["wall"] == 0
    assert 0 < pairs.sum() < len(frame)
    for end, ids in enumerate([frame["id1"], frame["id2"]]):
        assert_allclose(frame.corners[pairs, end], truth["position"][ids[pairs] - 1], rtol=5.1e-6)
    local = read(run / "local.txt")[-1]
    assert_allclose(local["c_pairs[6]"], frame["force"][pairs, 2], rtol=5.1e-6)
    assert sorted(frame.to_pandas()) == sorted((run / "chains.txt").read_text().splitlines()[8].split()[2:])


def turned_plate(time):
    words = (ROOT / "examples/commands/shared/plate.stl").read_text().split()
    corners = np.array([words[k + 1:k + 4] for k, word in enumerate(words) if word == "vertex"], dtype=float)
    cos, sin = np.cos(2 * np.pi * time), np.sin(2 * np.pi * time)
    return (corners @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]).reshape(2, 3, 3)


@pytest.mark.parametrize("name", [*PLATES, "plate.stl", "plate_binary.stl.gz", "plate_*.stl"])
def test_a_mesh_turns_as_the_script_says(run, name):
    for frame, time in zip(read(run / name), [0, 0.001, 0.002], strict=True):
        assert_allclose(frame.corners, turned_plate(time), atol=1e-7)
        if name in PLATES:
            assert_allclose(frame["area"], [0.0032, 0.0032])


def test_point_data_of_a_mesh_has_a_value_for_each_corner(run):
    frame = read(run / "corners_200.vtp")
    assert_allclose(frame["v"], np.cross([0, 0, 2 * np.pi], turned_plate(0.002)), atol=1e-9)
    assert_array_equal(frame.to_pandas()["v[4]"], frame["v"][:, 1, 0])


def test_blocks_are_frames_of_the_same_time(run):
    frame = read(run / "blocks.vtm.series")[1]
    assert list(frame.blocks) == ["plate", "Particles", "Domain"]
    assert (frame.blocks["plate"].step, frame.blocks["plate"].time) == (100, 0.001)
    assert_allclose(frame.blocks["plate"].corners, turned_plate(0.001), atol=1e-7)
    for name in ("blocks_100.vtm", "text_boundingBox_0.vtk", "binary_boundingBox_0.vtk",
                 "zlib_boundingBox_0.vtr"):
        assert read(run / name).box.volume == pytest.approx(0.0011)


def test_a_grid_has_the_cells_of_the_table_of_its_fix(run):
    image, points = (read(run / f"fields_200.{suffix}") for suffix in ("vti", "vtp"))
    table = read(run / "fields.txt").query("TimeStep == 200").sort_values(["z", "y", "x"])
    assert image.grid_shape == (2, 3, 4)
    assert_allclose(image["position"], table[["x", "y", "z"]], rtol=5.1e-6, atol=1e-12)
    assert_allclose(image["density"], table["density"], rtol=5.1e-6)
    assert_allclose(image["stress"][:, 8], table["stress_zz"], rtol=5.1e-6)
    assert_allclose(np.sort(points["density"]), np.sort(image["density"]))


def test_each_vtk_file_is_read_as_vtk_reads_it(run):
    pytest.importorskip("vtkmodules")
    from scree.readers.vtk_library import Library
    paths = [path for path in run.glob("*_200.vt[kpuir]")]
    assert len(paths) > 30
    for path in paths:
        own, theirs = read(path), Library(path, "a test").frame()
        assert list(own) == list(theirs), path
        assert own.to_pandas().shape == theirs.to_pandas().shape
        for name in own:
            assert_array_equal(own[name], theirs[name], f"{path} {name}")
        if len(own):
            assert_array_equal(own.corners.astype("f4"), theirs.corners.astype("f4"), str(path))


@pytest.mark.parametrize("name, arrays", [
    ("end.restart", "id type position velocity radius omega force torque mass"),
    ("end.data", "id type position velocity omega")])
def test_a_saved_state_has_all_digits(run, name, arrays):
    frame = read(run / name)
    for array in arrays.split():
        assert_array_equal(frame[array], exact(run, 200)[array], array)
    assert (frame.step, frame.box.volume) == (200, pytest.approx(0.0011))


def test_a_restart_file_has_its_other_tables(run):
    frame, chains = read(run / "end.restart"), read(run / "chains.txt")[-1]
    assert (frame.tables["setup/units"], frame.time) == ("si", pytest.approx(0.002))
    assert_array_equal(frame.tables["pair_contacts/ids"],
                       np.c_[chains["id1"], chains["id2"]][chains["wall"] == 0])


def test_the_restart_files_of_format_1():
    folder = ROOT / "tests/data/restart"
    frame = read(folder / "format_1.restart")
    step, time, count, energy = map(float, (folder / "format_1.thermo").read_text().split()[:4])
    assert (frame.step, frame.time, len(frame)) == (step, time, count)
    assert (frame["mass"] @ frame["velocity"] ** 2).sum() / 2 == pytest.approx(energy, rel=1e-12)
    assert frame.box.periodic == (True, False, False)
    assert "checkpoint/folder" in read(folder / "format_1.checkpoint").tables


def test_a_changed_or_later_restart_file_is_refused(run, tmp_path):
    path = shutil.copy(run / "end.restart", tmp_path)
    with h5py.File(path, "r+") as file:
        file["particles/fields/mass"][3] = 1
    with pytest.raises(ReadError, match="particles/fields/mass does not have its checksum"):
        read(path)
    with h5py.File(path, "r+") as file:
        file.attrs["scree_restart_format"] = 99
    with pytest.raises(ReadError, match="format 99"):
        read(path)


def test_a_picture_has_rows_of_pixels(run):
    pytest.importorskip("PIL")
    pixels = np.frombuffer((run / "end.ppm").read_bytes()[-40 * 60 * 3:], np.uint8).reshape(40, 60, 3)
    assert pixels.any()
    for name in ("end.png", "end.ppm"):
        assert_array_equal(read(run / name), pixels)


def test_a_tilted_box_and_a_new_time_step(tmp_path):
    simulate(tmp_path, """
        units si
        boundary p p f
        region cell prism 0 4 1 4 2 4 -1 0.5 -0.25
        create_box 2 cell
        include shared/materials.in
        create_atoms 1 single 1 2 3
        set atom 1 diameter 0.1 density 1000
        timestep 1e-5
        run 10
        timestep 3e-5
        run 10
        write_dump all atom a.dump
        write_dump all atom a.bin
        write_dump all custom/vtk a_*.vtp id
        write_data a.data
        write_restart a.restart""")
    frames = [read(tmp_path / "a.bin", columns="id type xs ys zs")[0], read(tmp_path / "a.dump")[0],
              read(tmp_path / "a_*.vtp")[0], read(tmp_path / "a.restart"), read(tmp_path / "a.data")]
    for frame in frames:
        assert_allclose(frame.box.origin, [0, 1, 2], atol=1e-9)
        assert_allclose(frame.box.edges, [[4, 0, 0], [-1, 3, 0], [0.5, -0.25, 2]])
        assert_allclose(frame["position"], [[1, 2, 3]], atol=1e-5)
    assert [frame.box.periodic for frame in frames] == [(True, True, False)] * 4 + [None]
    assert frames[3].time == pytest.approx(4e-4)


def test_the_clumps_of_a_data_file(tmp_path):
    frame = read(simulate(tmp_path, "include shared/dumbbells.in\nwrite_data a.data") / "a.data")
    clumps, spheres = frame.tables["Clumps"], frame.tables["ClumpSpheres"]
    assert (len(frame), list(clumps["id"]), list(clumps["spheres"])) == (8, [1, 3, 5, 7], [2] * 4)
    assert_allclose(spheres["mass"].reshape(4, 2).sum(axis=1), clumps["mass"])


def test_a_data_file_has_the_bonds_that_a_dump_has(tmp_path):
    simulate(tmp_path, "include shared/cemented.in\nrun 100\nwrite_data a.data\nwrite_dump all bonds a.txt")
    listed, dumped = read(tmp_path / "a.data").tables["Bonds"], read(tmp_path / "a.txt")[0]
    assert len(dumped) == 180 and dumped["bond_type"].dtype == np.int64
    for ours, theirs in (("id1", "id1"), ("id2", "id2"), ("type", "bond_type")):
        assert_array_equal(listed[ours], dumped[theirs])


def test_frames_without_particles(tmp_path):
    names = {name: change for name, change in (TEXT_DUMPS | VTK_DUMPS).items() if "lz4" not in name}
    simulate(tmp_path, "include shared/box.in\n" + dumps("contacts", dict.fromkeys(CHAINS, ""), "") + "".join(
        dumps("custom" if name in TEXT_DUMPS else "custom/vtk", {name: change}, COLUMNS)
        for name, change in names.items()) + """
        write_data empty.data
        run 0
        write_restart empty.restart
        create_atoms 1 single 0 0 0.05
        set atom 1 diameter 0.01 density 1000
        run 100""")
    for name in names:
        empty, filled = read_dump(tmp_path, name)
        assert (len(empty), empty["velocity"].shape, empty["radius"].shape) == (0, (0, 3), (0,)), name
        assert_allclose(filled["position"], [[0, 0, 0.05]])
    for name in CHAINS:
        assert read(tmp_path / name)[0]["force"].shape == (0, 3), name
    for name in ("empty.data", "empty.restart"):
        assert read(tmp_path / name)["position"].shape == (0, 3)


@pytest.mark.parametrize("name", ["all.txt", "all.txt.gz", "all.bin", "all.xyz", "plate.stl",
                                  "plate_binary.stl.gz"])
def test_a_file_that_is_cut_anywhere_gives_its_complete_frames(run, tmp_path, name):
    data, whole = (run / name).read_bytes(), [frame.to_pandas() for frame in read(run / name)]
    counts = []
    for length in np.linspace(len(data) // 5, len(data), 60).astype(int):
        (tmp_path / name).write_bytes(data[:length])
        with warnings.catch_warnings(action="ignore"):
            series = read(tmp_path / name)
        assert all(frame.to_pandas().equals(truth) for frame, truth in zip(series, whole))
        counts.append(len(series))
    assert counts == sorted(counts) and set(counts) >= {1, 2, 3}


def test_a_gzip_file_that_ends_within_the_start_of_a_frame(run, tmp_path):
    whole = gzip.compress((run / "exact_0.txt").read_bytes())
    for length in range(12):
        (tmp_path / "a.gz").write_bytes(whole + whole[:length])
        assert len(read(tmp_path / "a.gz")) == 1


def test_a_last_number_that_may_be_cut_is_not_trusted(run, tmp_path):
    (tmp_path / "cut.txt").write_bytes((run / "all.txt").read_bytes()[:-3])
    with pytest.warns(ReadWarning, match="the frame at line 235 is left out"):
        assert list(read(tmp_path / "cut.txt").steps) == [0, 100]


@pytest.mark.parametrize("name", ["each_*.bin", "exact_*.txt", "text_*.vtk", "binary_*.vtk", "zlib_*.vtp"])
@pytest.mark.parametrize("fraction", [0, 0.0003, 0.1, 0.5, 0.99])
def test_a_pattern_leaves_out_the_file_that_is_being_written(run, tmp_path, name, fraction):
    for step in ("0", "100", "200"):
        data = (run / name.replace("*", step)).read_bytes()
        length = int(fraction * len(data)) if step == "200" else len(data)
        (tmp_path / name.replace("*", step)).write_bytes(data[:length])
    with pytest.warns(ReadWarning, match="_200.*left out"):
        assert list(read(tmp_path / name).steps) == [0, 100]


def test_a_data_file_that_is_cut_is_refused(run, tmp_path):
    (tmp_path / "cut.data").write_text("".join((run / "end.data").read_text().splitlines(True)[:-1]))
    with pytest.raises(ReadError, match="108 atoms, but 107 rows in Velocities"):
        read(tmp_path / "cut.data")


@pytest.mark.parametrize("line, text, message", [
    (130, "4 1 0 0 0 0 zero 0 1", ":130: 'zero' in the column vy is not a number"),
    (130, "4 1 0", ":130: expected 9 values, but there are 3"),
    (130, "", ":130: expected 9 values, but there are 0"),
    (121, "many", ":121: expected a whole number"),
    (123, "0", ":123: expected 2 numbers for the box"),
    (4, "107", ":117: expected 'ITEM: TIMESTEP'")])
def test_a_fault_in_a_dump_is_named_with_its_line(run, tmp_path, line, text, message):
    lines = (run / "all.txt").read_text().split("\n")
    lines[line - 1] = text
    (tmp_path / "bad.txt").write_text("\n".join(lines))
    with pytest.raises(ReadError, match="bad.txt" + message):
        list(read(tmp_path / "bad.txt"))


@pytest.mark.parametrize("name", ["all.txt", "all.xyz", "plate.stl", "end.data", "text_200.vtk",
                                  "text_200.vtp"])
def test_a_file_saved_on_windows_is_the_same(run, tmp_path, name):
    (tmp_path / name).write_text((run / name).read_text() + "\n", "utf-8-sig", newline="\r\n")
    own, truth = (read(folder / name) for folder in (tmp_path, run))
    own, truth = (each[2] if hasattr(each, "steps") else each for each in (own, truth))
    assert own.to_pandas().equals(truth.to_pandas())


def test_a_dump_that_another_job_has_replaced_is_not_misread(run, tmp_path):
    text = (run / "all.txt").read_text()
    (tmp_path / "a.txt").write_text(text)
    series = read(tmp_path / "a.txt")
    (tmp_path / "a.txt").write_text(text.replace("TIMESTEP\n100", "TIMESTEP\n150"))
    with pytest.raises(ReadError, match="rewritten since it was opened"):
        series[1]


def test_the_columns_of_a_binary_dump(run):
    assert list(read(run / "all.bin")[0]) == list("123456789")
    with pytest.raises(ReadError, match="9 columns, but 2 names"):
        read(run / "all.bin", columns=["id", "x"])
    with pytest.raises(ReadError, match="only for a .bin dump"):
        read(run / "all.txt", columns=COLUMNS)


@pytest.mark.parametrize("name, write", [("long.txt", open), ("long.gz", gzip.open)])
def test_one_frame_does_not_take_the_memory_of_all(run, tmp_path, name, write):
    lines = (run / "exact_200.txt").read_bytes().splitlines(True)
    frame = b"".join([*lines[:3], b"1080\n", *lines[4:9], *lines[9:] * 10])
    with write(tmp_path / name, "wb") as file:
        file.write(frame * 50)
    tracemalloc.start()
    try:
        assert len(read(tmp_path / name)[40]) == 1080
        assert tracemalloc.get_traced_memory()[1] < 10 * len(frame)
    finally:
        tracemalloc.stop()


def test_a_frame_of_many_pieces(tmp_path):
    """Scree writes 262,144 particles at a time."""
    simulate(tmp_path, """
        include shared/box.in
        lattice sc 0.0015 origin 0.5 0.5 0.5
        create_atoms 1 box
        set group all diameter 0.001 density 2500
        write_dump all custom/vtk a.vtp id modify compressor zlib
        write_dump all custom/vtk b.vtp id modify binary yes
        write_dump all custom/vtk c.vtk id modify binary yes
        write_dump all custom d.bin id x y z""")
    truth = read(tmp_path / "d.bin", columns="id x y z")[0]
    assert (tmp_path / "a.vtp").read_text().count("<Piece") == 2
    for name in ("a.vtp", "b.vtp", "c.vtk"):
        frame = read(tmp_path / name)
        assert_array_equal(frame["id"], np.arange(len(truth)) + 1)
        assert_array_equal(frame["position"], truth["position"].astype("f4"))


def test_the_points_of_another_programs_file_need_no_cells(tmp_path):
    pytest.importorskip("vtkmodules")
    (tmp_path / "cloud.vtk").write_text("# vtk DataFile Version 2.0\ndust\nASCII\nDATASET UNSTRUCTURED_GRID\n"
                                        "POINTS 2 float\n0 0 1\n0 0 2\nCELLS 0 0\nCELL_TYPES 0\n")
    assert list(read(tmp_path / "cloud.vtk")["z"]) == [1, 2]


def test_the_step_of_a_single_frame_is_told_from_other_numbers_in_its_name(tmp_path):
    simulate(tmp_path, BED + "reset_timestep 300\ndump a all custom/vtk 100 case1_*_v2.vtp id\nrun 0")
    assert list(read(tmp_path / "case1_v2.vtp.series").steps) == [300]


def test_a_pattern_leaves_out_the_frames_of_an_earlier_run_but_not_those_of_a_running_job(tmp_path):
    script = BED + "dump a all custom/vtk 100 p_*.vtp id\ndump b all custom 100 p_*.txt id\nrun "
    simulate(tmp_path, script + "500")
    for path in tmp_path.glob("p*"):
        os.utime(path, (1000, 1000))
    simulate(tmp_path, script + "200")
    with pytest.warns(ReadWarning, match="earlier run .*3 in all, from step 300 to 500"):
        assert list(read(tmp_path / "p_*.vtp").steps) == [0, 100, 200]
    # The index of another dump says nothing about these.
    assert len(read(tmp_path / "p_*.txt")) == 6
    written = (tmp_path / "p.vtp.series").stat().st_mtime_ns
    os.utime(tmp_path / "p_300.vtp", ns=(written, written))
    with pytest.warns(ReadWarning, match="from step 400 to 500"):
        assert list(read(tmp_path / "p_*.vtp").steps) == [0, 100, 200, 300]


def test_a_pattern_of_pictures_is_refused_with_advice(run, tmp_path):
    pytest.importorskip("PIL")
    shutil.copy(run / "end.png", tmp_path / "im_0.png")
    with pytest.raises(ReadError, match="read pictures and tables one by one"):
        read(tmp_path / "im_*.png")


def test_a_folder_is_refused_with_what_it_holds(tmp_path):
    for name in ("a1.csv", "p_0.vtp", "p_100.vtp", "p.vtp.series"):
        (tmp_path / name).touch()
    with pytest.raises(ReadError, match=r"this is a folder; .* holds p.vtp.series, p_\*.vtp, a1.csv$"):
        read(tmp_path)
