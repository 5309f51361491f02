"""Memory over a long stream whose size and properties keep changing."""

import statistics

from startup import megabytes
from support import Pipeline, buffers, driver, from_rgb, gst
from support.faces import scene

FRAMES = 100_000
ROUND = 50  # frames between changes
SIZES = [(80, 80), (65, 61), (96, 72), (72, 88)]
PIPELINE = (
    "clcvtcolor ! video/x-raw,format=RGBA ! clgaussian ! queue ! clrotate"
    " ! clfacedetect min-size-width=24 min-size-height=24 ! cltrack ! cloverlay"
)
SLACK = {"megabytes": 8, "objects": 20}  # what comes and goes with the frames in flight


def measure():
    """The medians of the second and the last tenth. The first builds programs and fills pools.

    Peaks would tell how far the queue happened to run ahead.
    """
    frames, samples = [from_rgb(scene(*size, heads=1), "NV12") for size in SIZES], []
    with Pipeline(PIPELINE) as pipeline:
        for turn in range(FRAMES // ROUND):
            pipeline.set(sigma=0.5 + turn % 7 / 4, degrees=turn % 21 - 10, min_neighbors=turn % 3)
            frame = frames[turn % len(frames)]
            model = buffers.to_buffer(frame)
            for _ in range(ROUND):
                pipeline.push_buffer(0, frame, gst.call("gst_buffer_copy_deep", "pp", model))
            gst.unref(model)
            for _ in range(ROUND - 1):
                gst.unref(pipeline.pull_sample())
            pipeline.pull()
            samples.append({"megabytes": megabytes("VmRSS"), "objects": driver.load().objects})
    assert samples[-1]["objects"], "OpenCL objects are not being counted"
    tenth = len(samples) // 10
    early, late = (
        {name: statistics.median(sample[name] for sample in part) for name in SLACK}
        for part in (samples[tenth : 2 * tenth], samples[-tenth:])
    )
    return dict(early=early, late=late, flat=all(late[n] <= early[n] + SLACK[n] for n in SLACK))


def show(result):
    level = "{megabytes:.0f} MB and {objects:.0f} OpenCL objects".format_map
    verdict = "flat" if result["flat"] else "GROWING"
    print(
        f"soak, {FRAMES} frames: {level(result['early'])}, then {level(result['late'])}: {verdict}"
    )
