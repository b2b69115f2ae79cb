"""The check of includes that `make lint` runs."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LINT = Path(__file__).parents[2] / "tools" / "lint_layers.py"


def lint(files):
    with tempfile.TemporaryDirectory() as root:
        for name, includes in files.items():
            path = Path(root, name)
            path.parent.mkdir(exist_ok=True)
            path.write_text("".join(f'#include "{header}"\n' for header in includes))
        return subprocess.run([sys.executable, LINT, root], capture_output=True, text=True)


class Layers(unittest.TestCase):
    def test_a_front_end_may_use_the_application(self):
        result = lint({"cli/a.cpp": ["app/b.hpp"], "app/b.hpp": [],
                       "app/b.cpp": ["mixer/c.hpp"], "mixer/c.hpp": []})
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_it_may_not_reach_the_mixer_through_a_header(self):
        result = lint({"cli/a.cpp": ["app/b.hpp"], "app/b.hpp": ["mixer/c.hpp"],
                       "mixer/c.hpp": []})
        self.assertEqual(result.returncode, 1)
        self.assertIn("cli/a.cpp -> app/b.hpp -> mixer/c.hpp", result.stderr)

    def test_a_new_folder_needs_its_row(self):
        self.assertEqual(lint({"stray/a.cpp": []}).returncode, 1)


if __name__ == "__main__":
    unittest.main()
