import re
import subprocess

import cv2
import numpy as np

from row import OwnTimer, Row
from support import DATA, ROOT

EXAMPLES = ROOT / "pipelines" / "kernels"


def posterize(p):
    table = p.once(lambda: p.put((np.rint(np.arange(256) / 85) * 85).astype(np.uint8)))
    return cv2.LUT(p.src, table, p.dst)


def nudge(p):
    shift = np.float32([[1, 0, -0.5], [0, 1, -0.5]])
    return cv2.warpAffine(p.src, shift, p.size, p.dst, borderMode=cv2.BORDER_REPLICATE)


def time_ffmpeg(clock, frames, threads):
    """The same kernel on a frame that stays on the device: a longer run less a shorter one."""
    frame, count = frames[0], 8
    name, size = dict(GRAY8="gray", RGBA="rgba")[frame.format], f"{frame.width}x{frame.height}"

    def seconds(loops):
        command = "ffmpeg -benchmark -init_hw_device opencl=cl -filter_hw_device cl -f rawvideo"
        command += f" -pix_fmt {name} -s {size} -i - -vf"
        command += f" hwupload,loop={loops}:1,program_opencl=nudge.cl:nudge -f null -"
        options = dict(input=frame.array.tobytes(), cwd=DATA, capture_output=True, check=True)
        log = subprocess.run(command.split(), **options).stderr.decode()
        user, system, real = (float(re.search(rf"{n}time=([\d.]+)", log)[1]) for n in "usr")
        return user + system if clock.name == "process_time" else real

    seconds(0)  # builds the kernel
    return 1e3 * (seconds(count) - seconds(0)) / count


ROWS = [
    Row(
        "program-spans",
        f'clprogram location="{EXAMPLES}/posterize.cl" grid=spans parameters=p,levels=4',
        posterize,
        tolerance=0,
    ),
    Row(
        "program-two-inputs",
        f'clprogram location="{DATA}/mix.cl" grid=spans parameters=p,share=0.25',
        lambda p: cv2.addWeighted(p.src, 0.75, p.src2, 0.25, 0, p.dst),
        inputs=2,
    ),
    Row(
        "program-images",
        f'clprogram location="{DATA}/nudge.cl"',
        nudge,
        cpu={"FFmpeg": OwnTimer(time_ffmpeg)},
        formats=["GRAY8", "RGBA"],
    ),
]
