"""Every property that names a file, given files as they really turn up."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest

from support import DATA, error_of, gst, run
from support.boosted import Recipe
from support.elements import ELEMENTS, SIZE, assert_same
from support.yunet import Graph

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


def save_map(path):
    file = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_FORMAT_YAML)
    file.write("map", np.float32(np.dstack(np.indices(SIZE[::-1])) / 2))
    file.release()
    return path.read_bytes()


def save_half_map(path):
    with open(path, "wb") as file:
        np.save(file, np.float32(np.indices(SIZE[::-1])[0] / 2))
    return path.read_bytes()


# Good contents for the properties that have no file in the usual launch line.
SAMPLES = {
    "location": save_map,
    "second-location": save_half_map,
    "model": lambda path: Graph().encode(),
}


def launch(element, name, path):
    if element.name != "clremap":
        return element.launch_with(f'{name}="{path}"')
    if name == "location":
        return f'clremap location="{path}"'
    save_half_map(first := path.with_name("first.npy"))
    return f'clremap location="{first}" second-location="{path}"'


@every_file
@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_an_error_that_names_it(element, name, kind, tmp_path):
    path = tmp_path / "given.file"
    BAD_FILES[kind](path)
    text = error_of(launch(element, name, path), *element.frames())
    assert path.name in text
    assert kind != "huge" or "64 MiB" in text


@pytest.fixture
def contents(element, name, tmp_path):
    with element.start() as pipeline:
        path = Path(pipeline.get(name, "subject") or "")
    if path.is_file():
        return path.read_bytes()
    if name.endswith("profile"):  # whose default need not be installed
        return Recipe("sample", stages=(2, 3)).text().encode()
    return SAMPLES[name](tmp_path / "sample")


@every_file
def test_a_truncated_file_is_an_error_that_names_it(element, name, contents, tmp_path):
    path = tmp_path / "given.file"
    path.write_bytes(contents[: len(contents) * 3 // 4])
    assert path.name in error_of(launch(element, name, path), *element.frames())


@every_file
def test_a_file_saved_on_windows_is_the_same_file(element, name, contents, tmp_path):
    clean = tmp_path / "clean.file"
    clean.write_bytes(contents)
    if b"\0" not in contents:
        contents = b"\xef\xbb\xbf" + contents.replace(b"\n", b"\r\n")
    path = tmp_path / "mes modèles (2).file"
    path.write_bytes(contents)
    frames = element.frames(size=(320, 320) if "face" in element.name else SIZE)
    assert_same(*(run(launch(element, name, given), *frames) for given in (path, clean)))
