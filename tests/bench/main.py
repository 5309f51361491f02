"""Times each operation against its fastest peer and the floor. Times are milliseconds a frame."""

import argparse
import functools
import importlib
import json
import os
import re
import statistics
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
TURNS = 4  # inputs to rotate among
LINE = "{:<24} {:<9} {:>9} {:>9} {:>9} {:>8} {:>7} {:>7}  {}"


def parse_arguments():
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", help="patterns: FAMILY/ROW, startup, streams, soak")
    parser.add_argument("--sizes", help="such as 480p,1080p,4K,1281x723 (default: each row's)")
    parser.add_argument("--formats", help="those of each row's to time; +YUY2 forces another")
    parser.add_argument("--json", type=Path, help="also write the results to this file")
    parser.add_argument("--cpu-time", action="store_true", help="CPU time, one thread each side")
    parser.add_argument("--batches", type=int, default=7, help="timings to take the median of")
    parser.add_argument("--peers", choices=["cpu", "gpu", "none"], help="default: as the device")
    parser.add_argument("--streams", type=int, help="live at once (default: 32, or 1 on a CPU)")
    parser.add_argument("--list", action="store_true", help="only name the rows")
    return parser.parse_args()


options = parse_arguments()
sys.path.insert(1, str(HERE.parent))
if options.cpu_time:  # drivers read these as they load
    os.environ.update(POCL_MAX_PTHREAD_COUNT="1", POCL_CPU_MAX_CU_COUNT="1")
if options.names == ["soak"]:  # alone, since counting objects slows every OpenCL call
    importlib.import_module("support.driver").load()  # before anything that calls OpenCL

import cv2  # noqa: E402

import npp  # noqa: E402
import ours  # noqa: E402
import peers  # noqa: E402
import soak  # noqa: E402
import startup  # noqa: E402
import streams  # noqa: E402
from clock import Clock  # noqa: E402
from row import SIZES, OwnTimer  # noqa: E402
from support import device  # noqa: E402

THREADS = 1 if options.cpu_time else len(os.sched_getaffinity(0))
clock = Clock(options.cpu_time, options.batches)


def is_chosen(name):
    return not options.names or any(re.search(pattern, name) for pattern in options.names)


def chosen_rows():
    for path in sorted(HERE.glob("rows/*.py")):
        for row in importlib.import_module(f"rows.{path.stem}").ROWS:
            if is_chosen(f"{path.stem}/{row.name}"):
                yield row


def cases(row):
    asked = options.formats.split(",") if options.formats else row.formats
    formats = [f.lstrip("+") for f in asked if f in row.formats or f.startswith("+")]
    for size in options.sizes.split(",") if options.sizes else row.sizes:
        if isinstance(size, str):
            size = SIZES.get(size) or tuple(map(int, size.split("x")))
        yield from ((format, *size) for format in formats)


def expand(launch, format, width, height):
    if callable(launch):
        return launch(format, width, height)
    values = dict(format=format, width=width, height=height, threads=THREADS)
    return re.sub(r"\{(format|width|height|threads)\}", lambda m: str(values[m[1]]), launch)


def contestants(row, case, turns, expected):
    """Each peer's label, and a function that times it."""
    kind = options.peers or ("gpu" if ours.is_gpu() else "cpu")

    def timer(peer, opencl=False):
        if isinstance(peer, OwnTimer):
            return lambda: peer.measure(clock, [frames[0] for frames in turns], THREADS)
        if isinstance(peer, str):
            return lambda: ours.time_fragment(clock, expand(peer, *case), turns, "foreign")[0]
        return lambda: peers.time_callable(clock, row, peer, turns, opencl)

    if kind == "none":
        return {}
    if getattr(row, kind):
        return {label: timer(peer) for label, peer in getattr(row, kind).items()}
    opencl = kind == "gpu" and cv2.ocl.useOpenCL()
    found = (
        {"OpenCV OpenCL" if opencl else "OpenCV": timer(row.opencv, opencl)} if row.opencv else {}
    )
    if kind == "gpu" and row.npp:
        found["NPP"] = lambda: peers.time_npp(clock, row, turns, expected)
    return found


@functools.lru_cache(maxsize=9 * (TURNS + 1))
def source_frame(source, *case):
    return source(*case)


def measure(row, case):
    frames = [source_frame(row.source, *case, turn) for turn in range(TURNS + row.inputs - 1)]
    turns = [frames[turn : turn + row.inputs] for turn in range(TURNS)]
    expected = peers.reference(row, turns[0])
    read = sum(array.nbytes for frame in turns[0] for array in row.arrays(frame))
    time, output, floor = ours.time_fragment(
        clock,
        expand(row.launch, *case),
        turns,
        row.memory,
        read if row.memory == "device" else None,
    )
    result = dict(ours=time, right=row.is_right(output, expected, turns[0]), peers={}, notes=[])

    if floor:
        result["floor"] = floor
    for label, timer in contestants(row, case, turns, expected).items():
        try:
            if peer_time := timer():
                result["peers"][label] = peer_time
        except npp.CudaError as error:
            return result | dict(peers={}, notes=[f"{label} failed: {error}"])
        except Exception as error:
            result["notes"].append(f"{label} left out: {str(error).strip().splitlines()[0]}")
    if result["peers"]:
        result["ratio"] = min(result["peers"].values()) / time
    return result


def show(result):
    def number(value, digits=4):
        return "-" if value is None else f"{value:.{digits}f}"

    ranked = sorted(result["peers"].items(), key=lambda peer: peer[1])
    time, floor = result.get("ours"), result.get("floor")
    remarks = [label for label, _ in ranked[:1]] + [f"{n} {t:.4f}" for n, t in ranked[1:]]
    remarks += result["notes"] + ([] if result["right"] else ["WRONG"])
    times = map(number, (time, ranked[0][1] if ranked else None, floor))
    ratios = number(result.get("ratio"), 2), number(floor and time / floor, 1)
    size = f"{result['width']}x{result['height']}"
    print(LINE.format(result["name"], result["format"], size, *times, *ratios, "; ".join(remarks)))


def save(report):
    if options.json:
        options.json.write_text(json.dumps(report, indent=1))


def main():
    sys.stdout.reconfigure(line_buffering=True)
    if options.list:
        print(*(row.name for row in chosen_rows()), sep="\n")
        return 0
    if options.names == ["soak"]:
        result = soak.measure()
        soak.show(result)
        save({"soak": result})
        return int(not result["flat"])
    cv2.setNumThreads(THREADS)
    report = dict(device=device.shared_context().name, opencv=cv2.__version__, threads=THREADS)
    print("{device}; OpenCV {opencv}; {threads} host threads".format(**report))
    print(LINE.format(*"operation format size ours peer floor ratio /floor peer".split()))

    results = report["results"] = []
    for row in chosen_rows():
        for case in cases(row):
            try:
                result = measure(row, case)
            except Exception as error:
                result = dict(right=False, peers={}, notes=[f"{type(error).__name__}: {error}"])
            results.append(
                dict(zip(("name", "format", "width", "height"), (row.name, *case))) | result
            )
            show(results[-1])
            save(report)
    if is_chosen("startup"):
        report["startup"] = startup.measure()
        startup.show(report["startup"])
        save(report)
    live = report["streams"] = []
    for name in streams.FRAGMENTS:
        if is_chosen(f"streams/{name}"):
            live.append(streams.measure(name, options.streams or (32 if ours.is_gpu() else 1)))
            streams.show(live[-1])
            save(report)

    if ratios := [result["ratio"] for result in results if "ratio" in result]:
        mean = statistics.geometric_mean(ratios)
        print(f"ratio: geometric mean {mean:.2f}, least {min(ratios):.2f}")
    return int(not all(result["right"] for result in results + live))


sys.exit(main())
