"""Tests the tools that gather the manual's pages and check its links."""
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / "tools/site"


class Site(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def faults(self, index):
        self.write({"index.html": index, "a/b.html": '<h2 id="law"></h2><a href="../index.html"></a>'})
        done = subprocess.run([TOOLS / "check-links", self.folder], capture_output=True, text=True)
        self.assertEqual(done.returncode != 0, done.stderr != "")
        return done.stderr

    def test_good_links_pass(self):
        links = '<a id="x" href="a/b.html#law"><a href="#x"><a href="https://example.org/c">'
        self.assertEqual(self.faults(links), "")

    def test_each_kind_of_broken_link_fails(self):
        for link, fault in (('<a href="a/c.html">', "no file"), ('<img src="a.png">', "no file"),
                            ('<a href="a">', "no file"), ('<a href="a/b.html#lwa">', "no heading"),
                            ('<a href="#law">', "no heading")):
            with self.subTest(link):
                self.assertIn(fault, self.faults('<a href="a/b.html">' + link))

    def test_a_page_that_cannot_be_reached_fails(self):
        self.assertIn("a/b.html: no page links to it", self.faults(""))

    def test_a_linked_script_becomes_a_page(self):
        self.write({"tree/docs/a.md": "[it](../examples/b.in) [gone](c.in)", "tree/examples/b.in": "run 1\n"})
        subprocess.run([TOOLS / "gather-pages", self.folder / "tree", self.folder / "pages"], check=True)
        self.assertEqual((self.folder / "pages/docs/a.md").read_text(),
                         "[it](../examples/b.in.md) [gone](c.in)")
        self.assertIn("liggghts\nrun 1\n", (self.folder / "pages/examples/b.in.md").read_text())


if __name__ == "__main__":
    unittest.main()
