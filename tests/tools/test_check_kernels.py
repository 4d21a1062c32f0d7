"""Checks which kernel lambdas tools/check-kernels refuses."""
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = Path(__file__).resolve().parents[2] / "tools/check-kernels"


def task(captures, body="v[i] *= dt;", parameters="const Executor& task"):
    return f"submit([{captures}]({parameters}) {{\n for_each(task, KOKKOS_LAMBDA(int i) {{ {body} }}); }});"


class CheckKernels(unittest.TestCase):
    def errors(self, text, name="a.kokkos.cpp"):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / name).write_text(text)
            done = subprocess.run([TOOL, name], cwd=folder, text=True, capture_output=True)
        self.assertEqual(done.returncode, 1 if done.stderr else 0)
        return done.stderr

    def test_a_header_may_have_no_kernel_lambda(self):
        self.assertIn("a.hpp:2: error: a kernel in a header", self.errors(task("dt"), "a.hpp"))
        self.assertEqual(self.errors("// No KOKKOS_LAMBDA(int i) here.", "a.hpp"), "")

    def test_a_kernel_may_not_use_a_copy_that_its_task_has_named(self):
        for text in (task("dt = clock.dt"), task("&p, dt = steps[k]"), task("dt{clock.dt}"),
                     task("dt = clock.dt, a = v[0]"), task("dt = clock.dt", parameters="E e, X x = {}")):
            with self.subTest(text):
                self.assertIn("a.kokkos.cpp:2: error: declare 'dt'", self.errors(text))

    def test_other_captures_pass(self):
        for text in (task("dt"), task("="), task("dt = clock.dt", "v[i] *= other.dt;"),
                     task("dt = clock.dt", "// Not dt.\n")):
            with self.subTest(text):
                self.assertEqual(self.errors(text), "")


if __name__ == "__main__":
    unittest.main()
