"""No file that loads can make a kernel leave its buffers.

Each runs in Oclgrind, and on the device, whose code for native vectors Oclgrind cannot build.
"""

import random
import re

import numpy as np
import pytest

from support import BUILD, BusError, grid, noise, oclgrind, run
from support.boosted import KINDS, Recipe
from support.driver import EMBEDDED
from support.yunet import Graph

pytestmark = pytest.mark.skipif(not oclgrind.LIBRARY.exists(), reason="no Oclgrind")

HUGE = float(np.finfo(np.float32).max)
EXTREMES = [HUGE, -HUGE, 2.0**31, -(2.0**31), 2.0**24, 32767.5, -32768.5, 1e-45, 0, -1]
CASCADE = "clfacedetect min-neighbors=0 min-size-width=0 min-size-height=0 scale-factor=1.3 profile"
MODEL = "clfacedetect score-threshold=0 model"
MAP = "clremap output-width=1 output-height=1 location"
CORPUS = BUILD / "fuzz" / "corpus"


def refusal(launch):
    """The error, if the file does not load."""
    try:
        run(launch, noise("GRAY8", 1, 1))
    except BusError as error:
        return str(error)
    return None


def check(launch, frame, seed):
    run(launch, frame)
    return oclgrind.grind(launch, [frame], **(EMBEDDED if seed % 2 else {}))[1]


def farthest(start, step, is_accepted):
    """Goes from `start` in the direction of `step`, to the last number before one is refused."""
    direction = step
    while abs(step) < 2**33 and is_accepted(start + step):
        start, step = start + step, step * 2
    while step != direction:
        step //= 2
        start += step * is_accepted(start + step)
    return start


def push_to_limits(path, chance):
    """Takes numbers of a cascade's stages and features as far as the reader lets them go."""
    header, _, body = path.read_text().partition("<stages>")
    parts = re.split(r"(?<=[ >])(-?\d[\d.e+-]*)", body)
    whole = [i for i in range(1, len(parts), 2) if re.fullmatch(r"-?\d\d?\d?", parts[i])]

    def loads(place, value):
        parts[place] = str(value)
        path.write_text(f"{header}<stages>{''.join(parts)}")
        return not refusal(f"{CASCADE}={path}")

    for place in chance.sample(whole, 16):
        start, step = int(parts[place]), chance.choice([1, 1, -1])
        assert loads(place, farthest(start, step, lambda value, at=place: loads(at, value)))
    for place in chance.sample([i for i in range(1, len(parts), 2) if "." in parts[i]], 2):
        assert loads(place, chance.choice(EXTREMES))


def check_cascade(path, seed):
    sizes = r"<size>\s*(\d+)\s+(\d+)|<width>\s*(\d+)|<height>\s*(\d+)"
    given = [int(n) for n in sum(re.findall(sizes, path.read_text("latin-1")), ()) if n]
    width, height = given[:2] if len(given) > 1 else (24, 24)
    return check(f"{CASCADE}={path}", noise("GRAY8", width + 5, height + 2), seed)


@grid(1, kind=KINDS, window=[(3, 3), (9, 14), (256, 4), (4, 256)], seed=range(2))
def test_a_cascade(kind, window, seed, tmp_path):
    path = Recipe(kind, window, (2, 2, 3), strictness=-9.0, **KINDS[kind]).write(tmp_path)
    push_to_limits(path, random.Random(f"{kind} {window} {seed}"))
    assert "> search:" in check_cascade(path, seed)


@pytest.mark.full
@pytest.mark.parametrize("kind", ["tilted", "lbp"])
def test_the_largest_window(kind, tmp_path):
    path = Recipe(kind, (256, 256), (2, 2), strictness=-9.0, **KINDS[kind]).write(tmp_path)
    push_to_limits(path, random.Random(kind))
    assert "> search:" in check_cascade(path, 0)


@pytest.mark.full
@pytest.mark.parametrize("seed", range(8))
def test_a_model(seed, tmp_path):
    """The layers are widest where the picture is smallest, since the simulator is slow."""
    chance = random.Random(seed)
    widths = [chance.choices([1, 2, 15, 17], k=chance.randint(1, 2)) for _ in range(4)]
    last = chance.choice([1, 33, 255, 256])
    neck = last < 255
    if neck:
        widths[2][-1] = widths[3][-1] = last
    graph = Graph((chance.choice([1, 16]), *widths, [last]), neck, bias=seed % 3 > 0)
    for name in chance.sample([n for n in graph.constants if n.endswith((".w", ".b"))], seed * 2):
        values = graph.constants[name]
        values.flat[chance.randrange(values.size)] = chance.choice(EXTREMES)
    check(f"{MODEL}={graph.save(tmp_path)}", noise("RGB", 31, 19), seed)


@grid(
    1,
    format=["GRAY8", "NV12", "RGB", "RGBA"],
    interpolation=["nearest", "linear", "cubic"],
    border=["constant", "replicate", "reflect", "reflect-101", "wrap"],
)
def test_a_map(format, interpolation, border, tmp_path):
    chance, path = random.Random(f"{format} {interpolation} {border}"), tmp_path / "map.npy"
    launch = f"clremap location={path} interpolation={interpolation} border={border}"
    for seed, (width, height) in enumerate([(1, 1), (21, 9)]):
        edges = [side + off for side in (0, width, height) for off in (-2, -1.001, -1, -0.5, 0)]
        # Whole rows that lie inside take a path without checks, so one odd place must end it.
        places = np.float32(np.dstack(np.indices((6, 35))[::-1]) / 4 + 1)
        places[:3].flat = chance.choices(EXTREMES + edges, k=places[:3].size)
        for row in places[3:]:
            row.flat[chance.randrange(row.size)] = chance.choice(EXTREMES + edges)
        np.save(path, places)
        check(f"{launch} output-width=35 output-height=6", noise(format, width, height), seed)


@pytest.mark.full
@pytest.mark.parametrize("name", sorted(str(p.relative_to(CORPUS)) for p in CORPUS.glob("*/*")))
def test_what_the_fuzzers_kept(name):
    """tests/fuzz/run leaves these."""
    path = CORPUS / name
    reader, seed = path.parent.name, path.stat().st_size
    launch = {"cascade": CASCADE, "onnx": MODEL, "map": MAP}[reader] + f"={path}"
    error = refusal(launch)
    if size := reader == "map" and re.search(r"map is (\d+)x(\d+)", error or ""):
        launch += f" output-width={size[1]} output-height={size[2]}"
        error = refusal(launch)
    if error:
        pytest.skip("it does not load")
    if reader == "cascade":
        check_cascade(path, seed)
    else:
        check(launch, noise("NV12", 18, 10), seed)
