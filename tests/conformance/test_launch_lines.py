"""Every launch line in the doc comments and the docs runs.

Cameras and media files become a test source, and windows and output files a fakesink. A model
becomes a generated one.
"""

import re
import shlex

import pytest

from support import ROOT, Launch
from support.elements import ELEMENTS
from support.yunet import Graph

pytestmark = pytest.mark.one_tuning

SOURCES = sorted(ROOT.glob("gst/**/*.c"))
DOCS = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("pipelines/**/*.md")])

# An element's name, and then its properties.
_PROPERTIES = r"""(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'|\S)+)*"""
_DECODERS = rf"(?:\s+!\s+(?:decodebin3?|jpegdec|pngdec|image/jpeg\S*){_PROPERTIES})"
INPUT = re.compile(
    rf"\b(?:(?:v4l2src|autovideosrc|uridecodebin3?){_PROPERTIES}{_DECODERS}*"
    rf"|(?:multi)?filesrc{_PROPERTIES}{_DECODERS}+)"
)
OUTPUT = re.compile(rf"\b(?:autovideo|xv?image|glimage|wayland|(?:multi)?file)sink{_PROPERTIES}")


def launch_lines(path):
    text = re.sub(r"^ \* ?", "", path.read_text(), flags=re.M)
    text = re.sub(r"\s*\\\n\s*|(?<=!)\n\s*|\n\s*(?=! )", " ", text)
    return re.findall(r"^\s*(?:\$ )?(?:\w+=\S+ )*gst-launch-1\.0 (.*)", text, re.M)


def with_test_ends(line):
    # The format for which the other tests have built the first element's programs, if it is free.
    first = next((e for word in line.split() for e in ELEMENTS if e.name == word), None)

    def source(match):
        has_caps = re.match(r"""\s*!\s*["']?video/x-raw""", line[match.end() :])
        caps = f" ! video/x-raw,format={first.format}" if first and not has_caps else ""
        return "videotestsrc" + caps

    line = OUTPUT.sub("fakesink", INPUT.sub(source, line))
    line = re.sub(r"\b(videotestsrc|imagefreeze)\b(?![^!]*num-buffers)", r"\1 num-buffers=3", line)
    words = shlex.split(re.split(r"\s(?:\||2?>) ", line)[0])
    return [word for word in words if not re.fullmatch(r"-[a-z]+|--[a-z-]+", word)]


def all_lines():
    found = {}
    for path in SOURCES + DOCS:
        for number, line in enumerate(launch_lines(path)):
            found.setdefault(line, f"{path.relative_to(ROOT)}-{number}")
    return [pytest.param(line, id=name) for line, name in found.items()]


@pytest.mark.parametrize("line", all_lines())
def test_a_launch_line_runs(line, monkeypatch, tmp_path):
    line = re.sub(r"\bmodel=\S+\.onnx", f"model={Graph().save(tmp_path)}", line)
    monkeypatch.chdir(ROOT)
    with Launch(with_test_ends(line)) as pipeline:
        pipeline.wait_for_end()


def test_every_element_has_a_doc_comment_with_a_launch_line():
    documented = {
        name
        for path in SOURCES
        for name in re.findall(r"SECTION:element-(\w+)", path.read_text())
        if any(name in line.split() for line in launch_lines(path))
    }
    assert not {element.name for element in ELEMENTS} - documented
