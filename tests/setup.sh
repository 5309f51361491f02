# shellcheck shell=bash
# What the tests need, on top of what the product does.

# shellcheck source=pipelines/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/../pipelines/setup.sh"

# Debian's OpenCV belongs to the system's Python, which need not be the first on PATH.
python=${PYTHON:-/usr/bin/python3}
has_module() { "$python" -c "import $1"; }

need module pytest python3-pytest
need module cv2 python3-opencv
need command c++ g++
need file '/usr/include/opencv4/opencv2/objdetect.hpp' libopencv-objdetect-dev
need file '/usr/share/i18n/locales/de_DE' locales
need element videoanalyse gstreamer1.0-plugins-bad
need element facedetect gstreamer1.0-opencv
need module gi python3-gi
need command g-ir-scanner gobject-introspection
need library gobject-introspection-1.0 libgirepository1.0-dev
need element textoverlay gstreamer1.0-x
need element glupload gstreamer1.0-gl
need file '/usr/lib/*/dri/swrast_dri.so' libgl1-mesa-dri
need command ffmpeg ffmpeg
need command Xvfb xvfb
