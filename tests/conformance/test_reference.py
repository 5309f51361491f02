"""The docs keep up with the plugin."""

import re
import subprocess

import pytest

from support import ROOT
from support.elements import ELEMENTS

pytestmark = pytest.mark.one_tuning

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_element_reference_is_up_to_date():
    pytest.importorskip("gi")
    command = [ROOT / "tests" / "reference" / "write", "--check"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_each_element_with_a_counterpart_is_in_the_table():
    listed = set(re.findall(r"`(cl[a-z]+)", (ROOT / "docs" / "opencv.md").read_text()))
    present = {element.name for element in ELEMENTS} | {"clsurf"}
    assert listed == present - {"clgradient", "cltrack"}


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text())
    ]
    assert links
    assert [str(link) for link in links if not link.exists()] == []
