"""The Python examples of the README, the manual and the docstrings run as printed."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

import ksvm

ROOT = Path(__file__).parents[3]
#: An example that needs more than this package, such as a cluster, opens with "```python cluster".
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]) if EXAMPLE.search(page.read_text("utf-8"))
]


def test_the_manual_is_found():
    assert ROOT / "docs" / "python.md" in PAGES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {"__name__": "example"}
    for example in EXAMPLE.finditer(text):
        # Blank lines in front make a traceback point into the page.
        source = "\n" * text.count("\n", 0, example.start(1)) + example[1]
        exec(compile(source, str(page), "exec"), names)


@pytest.mark.parametrize("module", [ksvm, ksvm.kernels], ids=lambda module: module.__name__)
def test_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0
    assert failed == 0
