"""Each way to get the product, built from scratch. They take the last commit, and minutes."""

import os
import shutil

import pytest

from support import ROOT
from support.installed import EXAMPLES, Installed, assert_finds_the_face, open_folder, shell
from support.paths import DATA

pytestmark = [
    pytest.mark.full,
    pytest.mark.one_tuning,
    pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git clone"),
]


@pytest.fixture
def clone():
    with open_folder() as folder:
        shell("git", "clone", ROOT, folder / "gst-clvision")
        yield folder / "gst-clvision"


def assert_installs(source):
    prefix = source.parent / "prefix"
    shell("meson", "setup", "build", f"--prefix={prefix}", "-Dtests=disabled", cwd=source)
    shell("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)
    assert_finds_the_face(*prefix.rglob("lib*/**/gstreamer-1.0"))


def test_a_clone(clone):
    assert_installs(clone)


def test_a_release_archive(clone):
    shell("meson", "setup", "build", cwd=clone)
    shell("meson", "dist", "-C", "build", "--no-tests", cwd=clone)
    shutil.unpack_archive(*clone.glob("build/meson-dist/*.tar.xz"), clone.parent)
    shutil.rmtree(clone)
    assert_installs(*clone.parent.glob("gst-clvision-*"))


def test_a_subproject(clone):
    application = shutil.copytree(clone / EXAMPLES.relative_to(ROOT), clone.parent / "application")
    (application / "subprojects").mkdir()
    clone.rename(application / "subprojects" / clone.name)
    shell("meson", "setup", "build", "--force-fallback-for=gst-clvision", cwd=application)
    shell("ninja", "-C", "build", cwd=application)
    found = shell("meson", "devenv", "-C", application / "build", "./faces", DATA / "astronaut.jpg")
    assert "face at 177,66" in found.stdout
    assert_finds_the_face(application / "build" / "subprojects" / clone.name / "gst")


@pytest.mark.skipif(not shutil.which("dh"), reason="needs debhelper")
def test_a_debian_package(clone):
    env = {**os.environ, "DEBFULLNAME": "A & B", "DEBEMAIL": "builder@example.org"}
    shell(clone / ".packaging" / "build-deb", cwd=clone.parent, env=env)
    [package] = clone.parent.glob("*.deb")
    maintainer = shell("dpkg-deb", "--field", package, "Maintainer").stdout
    assert maintainer == "A & B <builder@example.org>\n"
    assert "opencv-data" in shell("dpkg-deb", "--field", package, "Depends").stdout
    shell("dpkg-deb", "--extract", package, clone.parent / "root")
    shutil.rmtree(clone)

    installed = Installed(clone.parent / "root")
    assert_finds_the_face(installed.libdir / "gstreamer-1.0")
    assert (installed.libdir / "girepository-1.0" / "GstCL-1.0.typelib").exists()
    found = installed.run(installed.build_examples() / "faces", DATA / "astronaut.jpg")
    assert "face at 177,66" in found.stdout
