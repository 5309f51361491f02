"""An installed copy of the product, and commands that see nothing but that copy."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from .paths import DATA, ROOT

EXAMPLES = ROOT / "pipelines" / "examples"
NOBODY = 65534


def shell(*command, check=True, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


@contextmanager
def open_folder():
    """A temporary folder that other users can read."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


class Installed:
    """What has been installed or unpacked under `folder`."""

    def __init__(self, folder):
        self.folder = folder
        [plugin] = folder.rglob("libgstclvision.so")
        self.libdir = plugin.parents[1]
        self.env = {
            **os.environ,
            "GST_PLUGIN_PATH": str(plugin.parent),
            "GST_REGISTRY": str(folder / "registry.bin"),
            "GI_TYPELIB_PATH": str(self.libdir / "girepository-1.0"),
            "PKG_CONFIG_PATH": str(self.libdir / "pkgconfig"),
            "LD_LIBRARY_PATH": str(self.libdir),
        }
        self.env.pop("GST_CL_TUNING", None)

        # It was not unpacked at the root.
        description = self.libdir / "pkgconfig" / "gstclvision-1.0.pc"
        description.write_text(description.read_text().replace("prefix=", f"prefix={folder}", 1))

    def run(self, *command, check=True, **variables):
        return shell(*command, check=check, cwd=self.folder, env={**self.env, **variables})

    def build_examples(self):
        self.run("meson", "setup", "--werror", "examples", EXAMPLES)
        self.run("ninja", "-C", "examples")
        return self.folder / "examples"


def assert_finds_the_face(plugin_folder):
    """As an ordinary user with a new home folder, and with one variable set."""
    line = "filesrc location=astronaut.jpg ! jpegdec ! clfacedetect display=false ! fakesink"
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    with open_folder() as home:
        os.chmod(home, 0o777)
        shutil.copy(DATA / "astronaut.jpg", home)
        env = {k: v for k, v in os.environ.items() if k == "PATH" or k.startswith("OCL_ICD")}
        env.update(HOME=str(home), GST_PLUGIN_PATH=str(plugin_folder))
        result = shell("gst-launch-1.0", "-m", *line.split(), cwd=home, env=env, **user)
    assert r"face\,\ x\=\(uint\)177\,\ y\=\(uint\)66" in result.stdout
