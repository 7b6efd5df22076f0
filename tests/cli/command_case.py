"""Runs the real `headrace`, as a user would, in a folder of its own."""

import contextlib
import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

PROGRAM = os.path.abspath(os.environ["HEADRACE_PROGRAM"])
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class CommandCase(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(contextlib.chdir(folder))
        for example in EXAMPLES.glob("*.cl"):
            Path(example.name).write_text(example.read_text())

    def call(self, words: str, status: int = 0, **variables: str) -> tuple[str, str]:
        """Returns standard output and standard error."""
        done = subprocess.run(
            [PROGRAM, *shlex.split(words)],
            capture_output=True,
            text=True,
            env=os.environ | variables,
            check=False,
        )
        self.assertEqual(done.returncode, status, f"headrace {words}\n{done.stdout}{done.stderr}")
        return done.stdout, done.stderr

    def result(self, words: str, status: int = 0) -> Any:
        return json.loads(self.call(f"--json {words}", status)[0])

    def assert_refused(self, words: str, message: str, status: int = 1) -> None:
        self.assertEqual(self.call(words, status), ("", f"headrace: {message}\n"))

    def write_kernel(self, parameters: str, body: str = "") -> None:
        Path("k.cl").write_text(f"kernel void k({parameters}) {{\n  {body}\n}}\n")
