"""The readers of logs and tables, checked against the numbers of the script and against each other."""
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from reader_runs import BED, simulate
from scree.readers import ReadError, ReadWarning, read

pytestmark = pytest.mark.filterwarnings("error::scree.readers.ReadWarning")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("run"), BED + """
        variable twice equal 2*step
        variable height atom z
        compute radial all rdf 4
        thermo_style custom step time ke v_twice
        thermo 50
        thermo_csv thermo.csv.gz
        fix a all print 50 "$(step) ${twice} 3 4 5 6" file untitled.txt
        fix b all print 50 "$(step),${twice},wet sand" file words.csv title step,twice,material screen no
        fix c all ave/time 50 2 100 v_twice file scalar.txt
        fix d all ave/time 100 1 100 c_radial[1] mode vector file vector.txt
        fix e all ave/time 100 1 100 c_radial[1] mode vector file titled.txt &
            title1 "# a" title2 "# b" title3 "# bin r"
        fix f all ave/spatial 100 1 100 z 0 0.01 vz file profile.txt std 1 100 spread.txt
        fix g all ave/spatial 100 1 100 z 0 0.01 vz file no_steps.txt write_ts no
        fix h all ave/histo 100 1 100 0 0.02 2 v_height mode vector file histogram.txt
        fix i all ave/correlate 50 2 100 v_twice file correlation.txt
        fix gauge all mesh/surface file shared/plate.stl move 0 0 0.02499
        fix j all massflow/mesh mesh gauge vec_side 0 0 1 file nothing.txt
        run 100
        thermo_style custom step atoms
        run 100
        thermo_style multi
        run 100
        """)


def test_a_log_has_the_tables_of_all_its_runs(run):
    log = read(run / "log.liggghts")
    assert list(log["Step"]) == [0, 50, 100, 100, 150, 200, 200, 250, 300]
    assert list(log["run"]) == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert_allclose(log["twice"], [0, 100, 200, *[np.nan] * 6])
    assert list(log.query("run == 2")["Atoms"]) == [108] * 3
    assert log.query("run == 3")["KinEng"].notna().all()
    assert log.attrs == {"units": "si", "dimension": 3}
    csv = read(run / "thermo.csv.gz")
    assert csv.equals(pd.read_csv(run / "thermo.csv.gz", float_precision="round_trip"))
    assert_allclose(log["KinEng"][:3], csv["KinEng"], rtol=1e-7)


def test_numbers_that_a_script_prints_are_no_rows_of_its_log(tmp_path):
    log = simulate(tmp_path, BED + """
        thermo_style custom step atoms
        thermo 50
        fix note all print 25 "$(step) 777"
        run 100""") / "log.liggghts"
    assert "\n25 777\n" in log.read_text()
    assert read(log)[["Step", "Atoms"]].values.tolist() == [[0, 108], [50, 108], [100, 108]]


def test_a_log_whose_lines_an_editor_has_trimmed(tmp_path):
    (tmp_path / "log").write_text("Memory usage per processor = 1 Mbytes\nStep Atoms\n0 108\n")
    assert read(tmp_path / "log").to_dict("list") == {"Step": [0], "Atoms": [108], "run": [1]}


def test_the_lines_of_fix_print(run):
    assert read(run / "untitled.txt").iloc[1].to_dict() == dict(zip("123456", [100, 200, 3, 4, 5, 6]))
    assert read(run / "words.csv").iloc[0].to_dict() == {"step": 50, "twice": 100, "material": "wet sand"}


def test_time_averages(run):
    scalar = read(run / "scalar.txt")
    assert scalar.to_dict("list") == {"TimeStep": [100, 200, 300], "v_twice": [150, 350, 550]}
    vector, titled = read(run / "vector.txt"), read(run / "titled.txt")
    assert (list(vector), list(titled)) == (["TimeStep", "Row", "c_radial[1]"], ["TimeStep", "bin", "r"])
    assert vector.values[:, :2].tolist() == [[100 * k, row] for k in range(4) for row in range(1, 5)]
    assert_allclose(titled, vector)


def test_profiles_histograms_and_correlations(run):
    profile = read(run / "profile.txt")
    last = profile.query("TimeStep == 300 and Ncount > 0")
    assert last[["Coord", "Ncount"]].values.tolist() == [[0.005, 36], [0.015, 36], [0.025, 36]]
    assert read(run / "no_steps.txt").equals(profile.drop(columns="TimeStep"))
    assert read(run / "spread.txt")["vz.trueMean"].iloc[-1] == pytest.approx(last["vz"].mean(), rel=1e-5)
    histogram = read(run / "histogram.txt").query("TimeStep == 300")
    assert histogram[["Total-counts", "Missing-counts", "Count"]].values.tolist() == [[72, 36, 36]] * 2
    correlation = read(run / "correlation.txt").query("TimeStep == 100")
    assert list(correlation["TimeDelta"]) == [0, 50]
    assert_allclose(correlation["v_twice*v_twice"], [(100 ** 2 + 200 ** 2) / 3, 100 * 200 / 2], rtol=1e-5)


def test_a_meter_that_has_counted_nothing_has_its_columns(run):
    table = read(run / "nothing.txt")
    assert (len(table), list(table)) == (0, "ID diameter x y z u v w".split())


def test_the_default_output_of_the_keyword_dialect(tmp_path):
    simulate(tmp_path, """
        include shared/grains.asx
        set_particles vz -1
        calculate massflow id outlet outlet_shape circle center (0, 0, 0) radius 0.045 &
          outward_vector (0, 0, -1) delete_atoms yes file flow.txt &
          residence_times 0.01 5 residence_file ages.csv
        output_settings write_every_time 0.005
        simulate time 0.005
        simulate time 0.005""", "script.asx")
    status, log = read(tmp_path / "simulation_data_aspherix.csv"), read(tmp_path / "log_aspherix.txt")
    assert list(status["run"]) == list(log["run"]) and set(log["run"]) == {1, 2}
    assert_allclose(status["Time"], log["Time"])
    first, *_, last = read(tmp_path / "post/aspherix_simulation.pvd")
    assert (len(first), len(last), last.step, last.time) == (108, 72, 1000, pytest.approx(0.01))
    assert sorted(read(tmp_path / "flow.txt")["id"]) == sorted(set(first["id"]) - set(last["id"]))
    assert read(tmp_path / "ages.csv")["count"].sum() == 36
    assert read(tmp_path / "post/aspherix_simulation.pvd.scene")["content"][0] == "blocks"


def test_a_log_without_a_run_has_no_rows(tmp_path):
    assert list(read(simulate(tmp_path, BED) / "log.liggghts")["run"]) == []


def table(tmp_path, text):
    (tmp_path / "table").write_bytes(text.encode())
    return read(tmp_path / "table").to_dict("list")


@pytest.mark.parametrize("text", [
    "a b\n1 0.5\n2 3\n", "\ufeffa,b\r\n1,0.5\r\n2,3\r\n,\r\n", '"a", "b"\n1, .5\n\n2, 3e0\n',
    "a;b\n1;0.5\n2;3\n", "A title,\na,b\n1,0.5\n2,3\n",
    "A title\n# a\tb\n1\t0.5\n2\t3\n", "# a b\n1,0.5\n2,3\n",
    "a b\n1 0.5\n# the second row follows\n2 3\n", "a b\n1 0.5\n# 7 7\n2 3\n"])
def test_the_spellings_of_one_table(tmp_path, text):
    found = table(tmp_path, text)
    assert (found["a"], found["b"]) == ([1, 2], [0.5, 3])


@pytest.mark.parametrize("text, left_out", [
    ("a,b\ns,m/s\n1,0.5\n2,3\n", "s,m/s"), ("Test 7,\r\na,b\r\n,kg\r\n1,0.5\r\n2,3\r\n", ",kg"),
    ("Drum test\na b\n1 0.5\n2 3\n", "Drum test")])
def test_a_second_line_that_could_be_the_header_is_reported(tmp_path, text, left_out):
    with pytest.warns(ReadWarning, match=f"'{left_out}' is left out"):
        assert table(tmp_path, text) == {"a": [1, 2], "b": [0.5, 3]}


def test_unusual_names(tmp_path):
    assert list(table(tmp_path, "a a xcm(all,x)\n1 2 3\n")) == ["a", "a.1", "xcm(all,x)"]
    assert table(tmp_path, "time,0.5\n1,2\n") == {"time": [1], "0.5": [2]}
    assert table(tmp_path, "run\n7\nrun\n8\n") == {"run": [7, 8], "run.1": [1, 2]}


def test_steps_that_count_from_zero_are_no_blocks(tmp_path):
    text = "# Time-averaged data for fix a\n# TimeStep v_n\n0 2\n1 2\n2 2\n"
    assert table(tmp_path, text) == {"TimeStep": [0, 1, 2], "v_n": [2, 2, 2]}


def test_what_is_left_out_or_unnamed_is_reported(run, tmp_path):
    with pytest.warns(ReadWarning, match="line 3 is left out"):
        assert table(tmp_path, "a b\n1 2\n3 4") == {"a": [1], "b": [2]}
    with pytest.warns(ReadWarning, match="line 2 has 2 values under 3 names"):
        assert table(tmp_path, "my own title\n1 2\n") == {"1": [1], "2": [2]}
    with pytest.warns(ReadWarning, match="the average at line 19 is left out"):
        cut = "".join((run / "vector.txt").read_text().splitlines(True)[:-1])
        assert set(table(tmp_path, cut)["TimeStep"]) == {0, 100, 200}
    with pytest.raises(ReadError, match="table:3: this row has 3 values, but that of line 2 has 2"):
        table(tmp_path, "a b\n1 2\n3 4 5\n")
