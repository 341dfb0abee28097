"""The commands and the Python of today's manual, and of the last release's."""

import re
import subprocess
from pathlib import Path

import pytest
from test_command import COMMAND, ROOT

MANUALS = {
    "today": [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))],
    "release": [ROOT / "tests/release/programs.md"],
}


@pytest.fixture(params=MANUALS)
def blocks(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    text = "".join(page.read_text() for page in MANUALS[request.param])
    return lambda language: re.findall(rf"```{language}\n(.*?)```", text, re.S)


def test_every_command_works_as_typed(blocks):
    lines = re.findall(r"(?m)^(?:sigmapack|cargo run --release --) (.*)", "".join(blocks("sh")))
    assert len(lines) >= 7
    for line in lines:
        # The suite itself runs in other tests.
        listed = " --list" if line.startswith("conform") else ""
        subprocess.run(f"'{COMMAND}' {line}{listed}", shell=True, check=True, capture_output=True)


def test_every_python_program_runs(blocks):
    programs, names = blocks("python"), {}
    assert len(programs) >= 8
    for program in programs:
        # `scripts/test-all torch` runs the others.
        if not program.startswith("import torch"):
            exec(program, names)
