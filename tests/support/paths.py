"""Where the build and the data are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLVISION_BUILD", ROOT / "build")).resolve()
DATA = ROOT / "tests" / "data"
# Photos, clips and models that are not part of the project. It may be absent.
EXTRA_DATA = Path(os.environ.get("CLVISION_DATA", ROOT.parent / "shared" / "data"))
_MODEL = EXTRA_DATA / "models" / "face_detection_yunet_2023mar.onnx"
YUNET = Path(os.environ.get("CLVISION_YUNET", _MODEL)).resolve()  # may be absent too
