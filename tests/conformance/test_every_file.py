"""Every property that names a file, given files as they really turn up."""

import re
from pathlib import Path

import pytest

from support import DATA, error_of, gst, run
from support.elements import ELEMENTS, assert_same

pytestmark = pytest.mark.one_tuning

FILE_PROPERTIES = [
    pytest.param(element, name, id=f"{element}-{name}")
    for element in ELEMENTS
    for name, spec in element.properties.items()
    if gst.kind_of(spec) == "gchararray" and re.search(r"(location|model|profile)$", name)
]
every_file = pytest.mark.parametrize("element, name", FILE_PROPERTIES)


def make_huge(path):
    with open(path, "wb") as file:
        file.truncate((64 << 20) + 1)


BAD_FILES = {
    "missing": lambda path: None,
    "empty": Path.touch,
    "folder": Path.mkdir,
    "photo": lambda path: path.write_bytes((DATA / "chelsea.jpg").read_bytes()),
    "web-page": lambda path: path.write_text("<!DOCTYPE html>\n<html><p>Not found</p></html>\n"),
    "huge": make_huge,
}


def launch(element, name, path):
    return element.launch_with(f'{name}="{path}"')


@every_file
@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_an_error_that_names_it(element, name, kind, tmp_path):
    path = tmp_path / "given.file"
    BAD_FILES[kind](path)
    text = error_of(launch(element, name, path), *element.frames())
    assert path.name in text
    assert kind != "huge" or "64 MiB" in text


def good_file(element, name):
    """What is in the file that the element's usual launch line has there."""
    with element.start() as pipeline:
        path = Path(pipeline.get(name, "subject") or "")
    if not path.is_file():
        pytest.skip("it has no file by default")
    return path.read_bytes()


@every_file
def test_a_truncated_file_is_an_error_that_names_it(element, name, tmp_path):
    contents = good_file(element, name)
    path = tmp_path / "given.file"
    path.write_bytes(contents[: len(contents) * 3 // 4])
    assert path.name in error_of(launch(element, name, path), *element.frames())


@every_file
def test_a_file_saved_on_windows_is_the_same_file(element, name, tmp_path):
    contents = good_file(element, name)
    if b"\0" not in contents:
        contents = b"\xef\xbb\xbf" + contents.replace(b"\n", b"\r\n")
    path = tmp_path / "mes modèles (2).file"
    path.write_bytes(contents)
    frames = element.frames(size=(320, 320))
    assert_same(run(launch(element, name, path), *frames), element.run(frames))
