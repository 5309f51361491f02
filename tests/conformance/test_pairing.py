"""How elements with several inputs pair frames by time."""

import numpy as np
import pytest

from support import Frame, Launch, Pipeline, gst, run
from support.gst import call

pytestmark = pytest.mark.one_tuning

GREY = "video/x-raw,format=GRAY8,width=16,height=4"


def stream(levels, rate=30, start=0):
    return [
        Frame.of(
            np.full((4, 16), level, np.uint8),
            caps={"framerate": f"{rate}/1"},
            pts=(start + i) * gst.SECOND // max(rate, 1),
        )
        for i, level in enumerate(levels)
    ]


def levels_of(frames):
    return [int(frame.array[0, 0]) for frame in frames]


def test_equal_rates_pair_one_to_one():
    first = stream([1, 2, 3, 4])
    outputs = run("clcombine", first, stream([10, 20, 30, 40]))
    assert levels_of(outputs) == [11, 22, 33, 44]
    assert [out.pts for out in outputs] == [frame.pts for frame in first]


@pytest.mark.parametrize("still_first", [False, True])
def test_a_still_picture_goes_with_every_frame(still_first):
    video, still = stream([1, 2, 3, 4]), stream([100], rate=0)
    outputs = run("clcombine", *([still, video] if still_first else [video, still]))
    assert levels_of(outputs) == [101, 102, 103, 104]
    assert [out.pts for out in outputs] == [frame.pts for frame in video]
    assert outputs[0].caps["framerate"] == "30/1"


def test_an_input_that_ends_early_or_starts_late_holds_its_nearest_frame():
    outputs = run("clcombine", stream([1, 2, 3, 4, 5]), stream([10, 20], start=2))
    assert levels_of(outputs) == [11, 12, 13, 24, 25]
    assert levels_of(run("clcombine", stream([1, 2]), stream([10, 20, 30]))) == [11, 22, 32]


def test_an_input_without_any_frame_ends_the_stream():
    assert run("clcombine", stream([1, 2]), []) == []


def moving(rate, count, live=False):
    source = f"videotestsrc pattern=ball motion=sweep num-buffers={count} is-live={live}"
    return f"{source} ! video/x-raw,format=I420,width=64,height=64,framerate={rate}/1"


@pytest.mark.parametrize("rates", [(30, 10), (10, 30), (25, 30), (60, 24)], ids=str)
def test_frames_pair_up_as_in_compositor(rates):
    sources = " ".join(f"{moving(rate, rate)} ! m.sink_{i}" for i, rate in enumerate(rates))
    ours = run(f"{sources} clmerge name=m ! video/x-raw,format=RGB")
    stock = run(f"{sources} compositor name=m sink_1::xpos=64 ! video/x-raw,format=I420")
    assert len(ours) == len(stock) == max(rates)
    for out, expected in zip(ours, stock):
        assert out.pts == pytest.approx(expected.pts, abs=1)
        assert np.array_equal(np.hstack([out["R"], out["G"]]), expected["Y"])


def flat_source(level, options):
    color = 0xFF000000 + 0x10101 * level
    return f"videotestsrc pattern=solid-color foreground-color={color} {options} ! {GREY}"


def test_live_sources():
    live = flat_source(0, "is-live=true num-buffers=20")
    outputs = run(f"{live},framerate=100/1 ! m. {live},framerate=50/1 ! m. clcombine name=m")
    times = [out.pts for out in outputs]
    assert len(times) >= 20 and times == sorted(set(times))


def test_a_live_input_that_stalls_holds_up_nothing():
    live = flat_source(255, "is-live=true")
    with Pipeline(f"in0. ! m.sink_1 {live} ! m.sink_0 clcombine name=m operation=min") as pipeline:
        pipeline.push(*stream([77]))
        assert levels_of(pipeline.pull() for _ in range(5)) == [77] * 5


@pytest.mark.skipif(not call("gst_element_factory_find", "ps", "taginject"), reason="no taginject")
def test_the_first_inputs_tags_go_on():
    tagged = flat_source(0, "num-buffers=2") + " ! taginject tags=image-orientation=rotate-90"
    turn = "videoflip video-direction=auto"
    outputs = run(f"{tagged} ! m. {flat_source(0, 'num-buffers=2')} ! m. clcombine name=m ! {turn}")
    assert [(out.width, out.height) for out in outputs] == [(4, 16)] * 2


@pytest.mark.parametrize("count", [2, 3])
def test_an_input_that_a_decoder_links_late_is_waited_for(count):
    early = "".join(f"{flat_source(0, 'num-buffers=2')} ! m.sink_{i} " for i in range(count - 1))
    late = f"{flat_source(255, 'num-buffers=1')} ! identity sleep-time=200000 ! decodebin"
    outputs = run(f"{early} {late} ! m.sink_{count - 1} clmerge name=m")
    assert [out.array[0, 0, count - 1] > 200 for out in outputs] == [True] * 2


def test_an_input_too_many_is_refused():
    with Launch("clcombine name=m ! fakesink") as pipeline:
        pads = [
            call("gst_element_request_pad_simple", "pps", pipeline.element("m"), "sink_%u")
            for _ in range(3)
        ]
        assert [*map(bool, pads)] == [True, True, False]
        for pad in pads[:2]:
            gst.object_unref(pad)
