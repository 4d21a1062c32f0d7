"""Tests the set-up against an archive that is laid out as Ubuntu's, and CMake against old libraries."""
import hashlib
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return f" {hashlib.sha256(text.encode()).hexdigest()} {len(text)}"


def run(*command, **environment):
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          env={**os.environ, **environment})


@unittest.skipUnless(shutil.which("apt-get"), "needs apt")
class Sources(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        archive = self.folder / "ubuntu"
        tarball = write(archive / "pool/trilinos_1.orig.tar.gz", "the source")
        indexes = {
            "universe/binary-amd64/Packages":
                "Package: libkokkos\nSource: trilinos\nVersion: 1-1\n"
                "Architecture: amd64\nFilename: none\nSize: 1\n",
            "universe/source/Sources":
                "Package: trilinos\nBinary: libkokkos\nVersion: 1-1\nDirectory: pool\n"
                f"Checksums-Sha256:\n{tarball} trilinos_1.orig.tar.gz\n"}
        sums = "".join(f"{write(archive / 'dists/noble' / name, text)} {name}\n"
                       for name, text in indexes.items())
        write(archive / "dists/noble/Release",
              f"Origin: Ubuntu\nSuite: noble\nDate: Thu, 25 Apr 2024 15:10:33 UTC\nSHA256:\n{sums}")
        # A root of its own keeps apt from the machine's settings and archives.
        root = self.folder / "root"
        write(root / "etc/apt/sources.list.d/ubuntu.sources",
              f"Types: deb\nURIs: file:{archive}\nSuites: noble\nComponents: universe\n")
        write(root / "status", "")
        for name in ("var/lib/apt/lists/partial", "var/cache/apt"):
            (root / name).mkdir(parents=True)
        write(self.folder / "apt.conf",
              f'Dir "{root}"; Dir::State::status "{root}/status"; APT::Architecture "amd64";\n'
              'Acquire::AllowInsecureRepositories "true"; APT::Get::AllowUnauthenticated "true";\n'
              'Acquire::Source-Symlinks "false"; APT::Sandbox::User "root";\n')

    def download(self, package):
        script = 'set -e; source "$0"; as_root() { "$@"; }; download_source "$1" "$2"'
        return run("bash", "-c", script, ROOT / "tools/packages.sh", package, self.folder / "got",
                   APT_CONFIG=str(self.folder / "apt.conf"))

    def test_a_source_comes_from_the_archive_and_component_of_its_package(self):
        done = self.download("libkokkos")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertEqual((self.folder / "got/trilinos_1.orig.tar.gz").read_text(), "the source")

    def test_a_package_that_no_archive_has_is_named(self):
        done = self.download("libabsent")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("no archive of this machine offers libabsent", done.stdout)


class LeastVersions(unittest.TestCase):
    def test_old_headers_are_refused(self):
        cache = run("cmake", "-N", "-LA", os.environ["SCREE_BUILD"]).stdout.splitlines()
        kokkos = next(line for line in cache if line.startswith("Kokkos_DIR:"))
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        write(folder / "xsimd/config/xsimd_config.hpp", "#define XSIMD_VERSION_MAJOR 7\n")
        done = run("cmake", "-S", ROOT, "-B", folder / "build", "-G", "Ninja", f"-D{kokkos}",
                   f"-DXSIMD_INCLUDE_DIR={folder}")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("Scree needs xsimd 8 or later, but found version 7", done.stdout)


if __name__ == "__main__":
    unittest.main()
