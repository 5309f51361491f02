# shellcheck shell=bash
# The set-up that these commands, tests/run and .ci/run share. Source it, name what is needed with
# `need`, then call `install_missing` and `build`.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${CLVISION_BUILD:-$root/build}
missing_things=()
missing_packages=()

has_command() { command -v "$1"; }
has_library() { pkg-config --exists "$1"; }
has_element() { gst-inspect-1.0 --exists "$1"; }
has_file() { compgen -G "$1"; }

# need KIND NAME PACKAGE: PACKAGE is Debian's and Ubuntu's name for what provides NAME.
need() {
  if ! "has_$1" "$2" >/dev/null 2>&1; then
    missing_things+=("$1 $2 ($3)")
    missing_packages+=("$3")
  fi
}

has_driver() {
  [ -n "${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-}" ] || has_file '/etc/OpenCL/vendors/*.icd'
}

has_cascade() {
  has_file "/usr/share/opencv*/haarcascades/$1" || has_file "/usr/local/share/opencv*/haarcascades/$1"
}

need command cc gcc
need command meson meson
need command ninja ninja-build
need command pkg-config pkg-config
need command gst-launch-1.0 gstreamer1.0-tools
need library gstreamer-1.0 libgstreamer1.0-dev
need library gstreamer-video-1.0 libgstreamer-plugins-base1.0-dev
need library OpenCL ocl-icd-opencl-dev
need command protoc-c protobuf-c-compiler
need library libprotobuf-c libprotobuf-c-dev
need driver OpenCL pocl-opencl-icd
need element videoconvert gstreamer1.0-plugins-base
need element jpegdec gstreamer1.0-plugins-good
need cascade haarcascade_frontalface_default.xml opencv-data

install_missing() {
  local as_root=()

  [ ${#missing_packages[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-env}" >/dev/null; then
    echo "Install these, then run this again (Debian's package names are in brackets):" >&2
    printf '  %s\n' "${missing_things[@]}" >&2
    exit 1
  fi
  echo "Installing: ${missing_packages[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing_packages[@]}"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output

  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

# build [MESON OPTION]...
build() {
  echo "Building in $build_dir"
  if [ ! -e "$build_dir/build.ninja" ]; then
    quietly meson setup "$build_dir" "$root" "$@"
  elif [ ${#missing_packages[@]} -gt 0 ]; then
    # Meson remembers what it did not find before these were installed.
    quietly meson configure --clearcache "$build_dir"
    quietly meson setup --reconfigure "$build_dir" "$root" "$@"
  elif [ $# -gt 0 ]; then
    quietly meson configure "$build_dir" "$@"
  fi
  quietly ninja -C "$build_dir"
  export GST_PLUGIN_PATH=$build_dir/gst${GST_PLUGIN_PATH:+:$GST_PLUGIN_PATH}
}

yunet=${XDG_DATA_HOME:-$HOME/.local/share}/gst-clvision/face_detection_yunet_2023mar.onnx

is_yunet() {
  local digest=8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4

  [ -f "$1" ] && [ "$(sha256sum <"$1")" = "$digest  -" ]
}

# Downloads the model to $yunet, unless it is there.
get_yunet() (
  publisher=https://huggingface.co/opencv/face_detection_yunet/resolve/main
  url=${CLVISION_YUNET_URL:-$publisher/${yunet##*/}} part=$yunet.$$

  ! is_yunet "$yunet" || return 0
  echo "Downloading YuNet (Shiqi Yu, MIT licence) from $url"
  trap 'rm -f -- "$part"' EXIT
  if curl -fsSL --max-time 120 --max-filesize 1M --create-dirs -o "$part" --url "$url"; then
    is_yunet "$part" && mv -- "$part" "$yunet" && return
    echo "That is not the expected file: its SHA-256 differs." >&2
  fi
  echo "YuNet was not installed. CLVISION_YUNET_URL can name another copy of it." >&2
  return 1
)
