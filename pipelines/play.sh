# shellcheck shell=bash
# What the commands in this folder share: the source, the window or file, and the report. Source it,
# define `describe`, then call `read_arguments "$@"`, `set_up` and `play ELEMENT [! ELEMENT]...`.

# shellcheck source=pipelines/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

name=${0##*/}
input=
output=

# A command may define these again: to accept an option of its own, and to read gst-launch's lines.
take_option() { return 1; }
on_line() { :; }

usage() {
  cat <<END
Usage: pipelines/$name [OPTION]... [FILE | URI | /dev/videoN]

Installs what is missing, builds the plugin, and plays a video, a photo, a stream or a camera. With
no source it takes the first camera, or else a bundled photo. Ctrl-C ends it.

$(describe)
  -o FILE.mkv  Write a video file instead of opening a window. With no display, that is $name.mkv.
END
}

fail() {
  echo "$name: $*" >&2
  exit 1
}

read_arguments() {
  local n

  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) usage && exit ;;
      -o) output=${2:?-o needs a file name} && shift ;;
      -*) take_option "$1" || { usage >&2 && exit 2; } ;;
      *)
        [ -z "$input" ] || fail "one source at a time, not $input and $1"
        input=$1
        ;;
    esac
    shift
  done
  [[ -z $input || -e $input || $input == *://* ]] || fail "$input: no such file"
  [ ! -e "$output" ] || fail "$output exists already"

  if [ -z "$output${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    output=$name.mkv
    for ((n = 2; ; n++)); do
      [ -e "$output" ] || break
      output=$name-$n.mkv
    done
  fi
}

set_up() {
  [ -z "$input" ] || need element avdec_h264 gstreamer1.0-libav
  [ -z "$input" ] || need element h264parse gstreamer1.0-plugins-bad
  [ -n "$output" ] || need element xvimagesink gstreamer1.0-x
  install_missing
  # shellcheck disable=SC2119
  build
}

# Codecs and metadata nodes are /dev/video* too, so ask each for a frame.
first_camera() {
  local node

  for node in /dev/video*; do
    if [ -c "$node" ] &&
      timeout 10 gst-launch-1.0 v4l2src device="$node" num-buffers=1 ! fakesink &>/dev/null; then
      echo "$node"
      return
    fi
  done
}

# Every byte is escaped, so that gst-launch finds nothing in a file's name to interpret.
file_uri() {
  printf 'file://'
  realpath -z -- "$1" | tr -d '\0' | od -An -v -tx1 | tr -d '\n' | tr ' ' % | sed 's,%2f,/,g'
}

is_photo() {
  [ -f "$1" ] && gst-typefind-1.0 -- "$1" 2>/dev/null | grep -Eq ' - image/[^/]*($|,)'
}

# Sets the array $source.
describe_source() {
  local uri=${input//\"/%22}

  if [ -c "$input" ]; then
    source=(v4l2src device="$(realpath -- "$input")" ! decodebin)
    return
  fi
  [ ! -e "$input" ] || uri=$(file_uri "$input")
  source=(uridecodebin uri="\"$uri\"" ! video/x-raw)
  ! is_photo "$input" || source+=(! imagefreeze num-buffers=150 ! "video/x-raw,framerate=30/1")
}

# show_count ELEMENT WHAT LINE, for on_line: prints the count in its messages whenever that changes.
counted=0
last_count=
show_count() {
  [[ $3 == *"(element): $1, count=(uint)"* ]] || return 0

  local count=${3#*count=(uint)}

  count=${count%%,*}
  counted=$((counted + 1))
  [ "$count" = "$last_count" ] || echo "$2 in frame $counted: $count"
  last_count=$count
}

# Reads gst-launch's output. It outlives Ctrl-C, to print the totals.
report() {
  local line frames=0 start now tenths

  trap '' INT
  while IFS= read -r line; do
    case $line in
      'Got context'*gst.cl.context*)
        line=${line##*device=(string)}
        echo "Device: ${line//[\\\";]/}"
        ;;
      *GstIdentity:counter:\ last-message\ =\ chain*)
        now=${EPOCHREALTIME//[!0-9]/}
        start=${start:-$now}
        frames=$((frames + 1))
        ;;
      *) on_line "$line" ;;
    esac
  done
  [ "$frames" -gt 1 ] || return 0
  tenths=$(((frames - 1) * 10000000 / (now - start + 1)))
  echo "Frames: $frames, at $((tenths / 10)).$((tenths % 10)) a second"
}

# Passes the errors of the process $1 on. gst-launch never ends if one comes before its main loop has
# started, so it is stopped once it falls silent after an error.
end_after_error() {
  local line patience=()

  trap '' INT
  while IFS= read -r "${patience[@]}" line; do
    printf '%s\n' "$line" >&2
    [[ $line != ERROR:* ]] || patience=(-t 5)
  done
  read -r -t 0 || kill "$1" # the end of the input counts as something to read
}

# In English, since the report reads it.
launch() {
  local self=$BASHPID

  LC_ALL=C.UTF-8 LANGUAGE='' exec gst-launch-1.0 -e -m -v "$@" 2> >(end_after_error "$self")
}

play() {
  local source sink=(autovideosink) status=0

  input=${input:-$(first_camera)}
  input=${input:-$root/tests/data/astronaut.jpg}
  echo "Source: $input"
  describe_source
  if [ -n "$output" ]; then
    exec 3>"$output"
    sink=(jpegenc ! matroskamux ! fdsink fd=3 sync=false)
  fi

  launch "${source[@]}" ! queue ! videoconvert \
    ! videoflip video-direction=auto ! "$@" ! identity name=counter silent=false ! queue \
    ! videoconvert ! "${sink[@]}" | report || status=$?
  if [ -s "$output" ]; then
    echo "Written: $output"
  elif [ -n "$output" ]; then
    rm -- "$output"
  fi
  return "$status"
}
