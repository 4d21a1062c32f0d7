"""Installs the build into a scratch folder, moves that, and uses it as a user would."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}")
    return done.stdout


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        run("cmake", "--install", os.environ["SCREE_BUILD"], "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.examples = cls.prefix / "share/scree/examples"

    def test_the_program_runs_an_example(self):
        output = run(self.prefix / "bin/scree", "oedometer.in", "-var", "count", "600",
                     cwd=self.examples / "oedometer")
        self.assertAlmostEqual(float(re.search(r"carries (\S+) N", output)[1]), 100, delta=1)

    def test_the_manual_is_whole(self):
        root = Path(__file__).resolve().parents[2]
        for pattern in ("docs/**/*.*", "examples/commands/*.in", "examples/commands/*.asx",
                        "examples/commands/shared/*"):
            for name in (path.relative_to(root) for path in root.glob(pattern)):
                self.assertTrue((self.prefix / "share/scree" / name).is_file(), name)

    def test_the_tools_find_their_modules(self):
        for tool in ("calibrate", "plot", "render"):
            self.assertIn("usage:", run(self.prefix / f"bin/scree-{tool}", "--help"))
            self.assertIn(f"{tool} [", run(self.prefix / "bin/scree", tool, "--help"))

    def test_python_imports_the_package(self):
        package = next(self.prefix.glob("lib/python*/*-packages/scree"))
        if not list(Path(os.environ["SCREE_BUILD"]).glob("python/scree/_core*.so")):
            self.skipTest("this build has no Python module")
        python = (self.prefix / "bin/scree-plot").read_text().partition("\n")[0][2:].split()
        program = "import scree; print(scree.Simulation().evaluate('6*7'), scree.__file__)"
        self.assertEqual(run(*python, "-c", program, cwd=package.parent), f"42.0 {package}/__init__.py\n")
        for name in ("py.typed", "_core.pyi", "simulation/commands.pyi"):
            self.assertTrue((package / name).is_file(), name)

    def test_each_header_compiles_alone(self):
        include = self.prefix / "include"
        headers = sorted(path.relative_to(include) for path in include.rglob("*") if path.is_file())
        self.assertIn(Path("scree/simulation.hpp"), headers)
        for header in headers:
            with self.subTest(header):
                self.assertEqual(header.parent, Path("scree"))
                compiler = "mpicxx" if header.name == "mpi.hpp" else "c++"
                source = self.folder / "header.cpp"
                source.write_text(f"#include <{header}>\n")
                used = run(compiler, "-std=c++20", "-fsyntax-only", "-H", f"-I{include}", source)
                self.assertNotRegex(used, r"/fmt/|xsimd|Kokkos|intrin\.h")

    def test_the_package_asks_for_no_flags_or_other_packages(self):
        config = next(self.prefix.rglob("ScreeConfig.cmake")).read_text()
        self.assertNotRegex(config, "INTERFACE_COMPILE_OPTIONS|INTERFACE_LINK_LIBRARIES|find_dependency")

    def test_the_package_does_not_pass_for_an_earlier_interface(self):
        project = self.folder / "earlier"
        project.mkdir()
        (project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.24)\nproject(Earlier CXX)\n"
            "find_package(Scree 0.0.1 REQUIRED)\n")
        with self.assertRaisesRegex(AssertionError, "not accepted"):
            run("cmake", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_cmake_finds_the_library(self):
        build = self.folder / "build"
        run("cmake", "-S", self.examples / "library", "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", build)
        height = float(re.search(r"rose to (\S+) m", run(build / "bounce"))[1])
        self.assertAlmostEqual(height, 0.8**2 * 0.2, delta=0.001)


if __name__ == "__main__":
    unittest.main()
