"""Signals, threads, the progress bar and the end of the interpreter. Most need a process of their own."""
import gc
import os
import pty
import re
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import scree

START = "import scree\nsim = scree.Simulation(log=None)\nsim.run_file('shared/bed.asx')\n"
# Long enough for the bar to appear.
SLOW_RUN = "import time\nsim.add_callback(lambda sim: time.sleep(0.02), every=10)\nsim.run(1000)\n"


def python(folder, program, **options):
    return subprocess.Popen([sys.executable, "-c", textwrap.dedent(program)], cwd=folder, text=True,
                            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options)


def output_of(folder, program, **options):
    child = python(folder, program, **options)
    output = child.communicate(timeout=120)[0]
    assert child.returncode == 0, output
    return output


@pytest.mark.parametrize("endless", ["sim.run(until='0', every=10**9)", "sim.command('run 1000000000')",
                                     "sim.run_script('while 1 do\\ndone')"])
def test_ctrl_c_ends_a_run_that_can_then_go_on_with_the_same_bits(folder, endless):
    child = python(folder, START + f"""
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
sim.simulate(time_steps=1)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {endless}
except KeyboardInterrupt:
    sim.run(10)
    other = scree.Simulation(log=None)
    other.run_file('shared/bed.asx')
    other.run(sim.step)
    print((other.particles['position'] == sim.particles['position']).all())
""")
    assert child.communicate(timeout=120)[0] == "True\n"


def test_other_threads_go_on_during_a_command(bed, folder):
    """The command waits for a pipe, which this thread can fill only if the GIL is free."""
    os.mkfifo(folder / "pipe.in")
    reader = threading.Thread(target=bed.run_file, args=["pipe.in"])
    reader.start()
    (folder / "pipe.in").write_text("simulate time_steps 3")
    reader.join()
    assert bed.step == 3


def test_any_thread_can_use_a_simulation_and_gets_its_callbacks(simulate):
    simulations = [simulate("include shared/bed.asx") for _ in range(3)]

    def run(sim):
        threads = set()
        sim.add_callback(lambda sim: threads.add(threading.get_ident()), every=10)
        for _ in range(20):
            sim.run(10)
        assert threads == {threading.get_ident()}
        return sim.evaluate("ke")

    with ThreadPoolExecutor(3) as pool:
        energies = set(pool.map(run, simulations))
    assert energies == {run(simulate("include shared/bed.asx"))}


def test_a_simulation_that_nobody_holds_gives_up_its_files(folder):
    for _ in range(2):
        sim = scree.Simulation(folder, log=None)
        sim.run_script("include shared/bed.in\ndump d all custom 5 bed.dump id z")
        sim.add_callback(lambda sim: None)
        sim.run(5)
    del sim
    assert list(scree.read(folder / "bed.dump").steps) == [0, 5]


def test_a_log_that_is_a_method_of_the_owner_keeps_nothing_alive(folder):
    class Owner:
        def __init__(self):
            self.sim = scree.Simulation(folder, log=self.take)
            self.sim.run_script("include shared/bed.in\ndump d all custom 5 bed.dump id z\nrun 5")

        def take(self, line):
            self.last_line = line

    for _ in range(2):
        assert "lost" in Owner().last_line
        gc.collect()


def test_dropping_a_simulation_does_not_wait_for_another_threads_run(bed, folder):
    dropped = [scree.Simulation(folder, log=None)]
    dropped[0].run_script("include shared/bed.in\ndump d all custom 5 bed.dump id z")

    def drop_elsewhere(sim):
        dropper = threading.Thread(target=dropped.clear)
        dropper.start()
        dropper.join()

    bed.add_callback(drop_elsewhere)
    bed.run(1)
    bed.command("dump d all custom 5 bed.dump id z")


def test_python_can_exit_while_threads_keep_calling(folder):
    assert output_of(folder, START + """
import contextlib, threading, time
def poll():
    while True:
        with contextlib.suppress(scree.SimulationError):
            sim.evaluate('ke')
for _ in range(3):
    threading.Thread(target=poll, daemon=True).start()
time.sleep(0.1)
""") == ""


@pytest.mark.parametrize("threads", ["1", "2"])
def test_python_can_exit_during_a_run_and_the_files_are_complete(folder, threads):
    assert output_of(folder, START + """
import threading
sim.command('dump d all custom/vtk 1000 bed.vtkhdf id z')
has_begun = threading.Event()
sim.add_callback(lambda sim: has_begun.set(), every=1000)
threading.Thread(target=sim.run, args=[10**9], daemon=True).start()
has_begun.wait()
""", env=os.environ | {"OMP_NUM_THREADS": threads}) == ""
    assert scree.read(folder / "bed.vtkhdf").times[:2] == pytest.approx([0, 0.01])


def test_a_forked_process_is_told_what_to_do(folder):
    output = output_of(folder, START + """
import os, sys, warnings
warnings.simplefilter('ignore')
if os.fork() == 0:
    try:
        scree.Simulation()
    except scree.SimulationError as error:
        print(error)
    sys.exit()
os.wait()
sim.run(3)
print(sim.step)
""")
    assert re.fullmatch(r".*get_context\('spawn'\)\n3\n", output)


def test_scree_starts_mpi_itself_under_a_launcher(folder):
    program = START + "sim.run(5)\nopen(f'rank_{sim.rank}', 'w').write(str(len(sim.particles)))"
    done = subprocess.run([os.environ["MPIEXEC"], "-n", "2", sys.executable, "-c", program],
                          cwd=folder, text=True, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert [(folder / f"rank_{rank}").read_text() for rank in (0, 1)] == ["108", "108"]


@pytest.mark.parametrize("rest", ["", "sim.run(1)", "callback"])
def test_a_result_that_only_one_rank_reads_ends_the_job_with_the_cause(folder, rest):
    mistake = "def read(sim):\n    if sim.rank == 0:\n        sim.evaluate('ke')\n"
    rest = "sim.add_callback(read)\nsim.run(1)" if rest == "callback" else "read(sim)\n" + rest
    done = subprocess.run([os.environ["MPIEXEC"], "-n", "2", sys.executable, "-c", START + mistake + rest],
                          cwd=folder, text=True, capture_output=True, timeout=120)
    assert done.returncode == 1 and "the ranks have made different calls" in done.stderr


def test_a_terminal_shows_a_bar_and_a_pipe_does_not(folder):
    assert output_of(folder, START + SLOW_RUN) == ""
    screen, terminal = pty.openpty()
    output_of(folder, START + SLOW_RUN, stderr=terminal)
    shown = os.read(screen, 100_000).decode()
    assert re.search(r"\r\[#+ +\] \d+% of the run, step \d+, \d+ steps/s, 0:00:\d\d left", shown)
    assert shown.endswith("\r\x1b[K")


def test_a_notebook_shows_a_bar(folder):
    from jupyter_client import KernelManager

    manager = KernelManager(transport="ipc", ip=str(folder / "k"), connection_file=str(folder / "k.json"))
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel(cwd=folder)
    messages = []
    try:
        client = manager.blocking_client()
        client.start_channels()
        client.wait_for_ready(120)
        reply = client.execute_interactive(START + SLOW_RUN, output_hook=messages.append, timeout=120)
    finally:
        manager.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok"
    bars = [message["content"]["data"]["text/html"] for message in messages
            if message["msg_type"].endswith("display_data")]
    assert re.match(r'<progress value="0\.\d+"></progress> \d+% of the run', bars[0])
    assert bars[-1] == ""
