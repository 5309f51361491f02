"""Prints the benchmark's results as a Markdown table: python3 tests/bench/table.py cpu|gpu JSON...

A line has the times at 1080p, and the ratios at 480p and 4K. Any other size has its own line.
Ratios that miss their target are bold. Of two results for one case, the later file's counts.
"""

import json
import statistics
import sys
from pathlib import Path

SIZES = {"480p": (640, 480), "1080p": (1920, 1080), "4K": (3840, 2160)}

# The least ratio on each kind of device, by the start of a row's name.
TARGETS = {
    "haar": {"cpu": 4.5, "gpu": 20},
    "lbp": {"cpu": 3, "gpu": 15},
    "yunet": {"cpu": 3, "gpu": 2},
    "chain": {"cpu": 3, "gpu": 5},
}
OPERATION = {"cpu": 1, "gpu": 2}  # for all others, unless they are near the floor
NEAR_FLOOR = 1.5
OTHER_SIZES = "480p", "4K"


def own_target(result):
    return next((each for name, each in TARGETS.items() if result["name"].startswith(name)), None)


def misses(result, kind):
    if target := own_target(result):
        return result["ratio"] < target[kind]
    near_floor = result["ours"] <= NEAR_FLOOR * result.get("floor", 0)
    return result["ratio"] < OPERATION[kind] and not near_floor


def number(value):
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}" if value >= 1 else f"{value:.2g}"


def ratio(result, kind):
    if not result or "ratio" not in result:
        return ""
    text = f"{result['ratio']:.{1 if result['ratio'] >= 3 else 2}f}"
    return f"**{text}**" if misses(result, kind) else text


def leading_sizes(by_size):
    if SIZES["1080p"] not in by_size:
        return list(by_size)
    return [size for size in by_size if size not in (SIZES[name] for name in OTHER_SIZES)]


def line(by_size, size, kind):
    result = by_size[size]
    name = result["name"] + ("" if size == SIZES["1080p"] else " at {}x{}".format(*size))
    peer, time = min(result["peers"].items(), key=lambda peer: peer[1], default=("", None))
    times = [number(t) if t else "" for t in (result["ours"], time, result.get("floor"))]
    others = [by_size.get(SIZES[s]) if size == SIZES["1080p"] else None for s in OTHER_SIZES]
    ratios = [ratio(r, kind) for r in (result, *others)]
    return [name, result["format"], *times, *ratios, peer]


def main(kind, *paths):
    rows = {}
    for path in paths:
        for result in json.loads(Path(path).read_text())["results"]:
            if not result["right"]:
                sys.exit(f"{result['name']} on {result['format']} gave a wrong result")
            by_size = rows.setdefault((result["name"], result["format"]), {})
            by_size[result["width"], result["height"]] = result

    head = ["Operation", "Format", "Ours", "Peer", "Floor", "Ratio", *OTHER_SIZES, "Fastest peer"]
    lines = [line(row, size, kind) for row in rows.values() for size in leading_sizes(row)]
    for cells in head, ["---"] * len(head), *lines:
        print("|" + "|".join(cells) + "|")

    print()
    for name, size in SIZES.items():
        found = [by_size.get(size, {}) for by_size in rows.values()]
        if found := [r for r in found if "ratio" in r and not own_target(r)]:
            mean = statistics.geometric_mean(r["ratio"] for r in found)
            missed = sum(misses(r, kind) for r in found)
            print(
                f"- Operations at {name}: {mean:.2f}x in the geometric mean of {len(found)};",
                end="",
            )
            print(f" {missed} miss their target.")


if __name__ == "__main__":
    main(*sys.argv[1:])
