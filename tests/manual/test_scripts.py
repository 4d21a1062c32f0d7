"""Runs the scripts that the manual shows. The environment variable SCREE names the program."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples/commands"
COMMAND_PAGES = sorted((ROOT / "docs/commands").glob("*/*.md"))
WHOLE_SCRIPT = re.compile(r"^```(?:liggghts|keyword)\n(# file: (\S+)\n.*?)^```$", re.MULTILINE | re.DOTALL)
# All that this command does is to warn.
WARNS = {"rotate.in"}


def example_of(page):
    return EXAMPLES / (page.stem + (".asx" if page.parent.name == "keyword" else ".in"))


def commands_in(script):
    """Quotes separate the commands within an `if`."""
    bare = re.sub("#.*", "", script).replace("&\n", " ")
    return [command.split() for command in re.split('["\n]', bare)]


class Manual(unittest.TestCase):
    def check_runs(self, name, folder):
        done = subprocess.run([os.path.abspath(os.environ["SCREE"]), name], cwd=folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, stdin=subprocess.DEVNULL)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertEqual("WARNING" in done.stdout, name in WARNS, done.stdout)

    def test_each_example_belongs_to_a_command(self):
        self.assertEqual({path for path in EXAMPLES.iterdir() if path.suffix in (".in", ".asx")},
                         {example_of(page) for page in COMMAND_PAGES})

    def test_each_command_has_an_example_that_uses_it_and_runs(self):
        self.assertGreater(len(COMMAND_PAGES), 400)
        for page in COMMAND_PAGES:
            example = example_of(page)
            with self.subTest(example.name), tempfile.TemporaryDirectory() as folder:
                command, *style = page.read_text().partition("\n")[0].split()[1:]
                self.assertTrue(any(words[:1] == [command] and set(style) <= set(words)
                                    for words in commands_in(example.read_text())))
                shutil.copytree(EXAMPLES / "shared", f"{folder}/shared")
                shutil.copy(example, folder)
                self.check_runs(example.name, folder)

    def test_the_whole_scripts_of_each_page_run_in_order(self):
        count = 0
        for page in sorted((ROOT / "docs").rglob("*.md")):
            scripts = WHOLE_SCRIPT.findall(page.read_text())
            self.assertEqual(len(scripts), page.read_text().count("\n# file: "), page)
            if not scripts:
                continue
            count += len(scripts)
            with self.subTest(page.name), tempfile.TemporaryDirectory() as folder:
                shutil.copytree(EXAMPLES / "shared", f"{folder}/shared")
                for text, name in scripts:
                    Path(folder, name).write_text(text)
                    self.check_runs(name, folder)
        self.assertGreater(count, 20)


if __name__ == "__main__":
    unittest.main()
