"""YuNet, from a frame on the device to boxes on the host. The peers start from BGR."""

from row import OwnTimer, Row
from rows.faces import CROWD, EVERY_SIZE, GROUP
from support import run, yunet
from support.paths import YUNET


def to_bgr(frame):
    return run("clcvtcolor ! video/x-raw,format=BGR", frame).array


def is_right(ours, _, inputs):
    expected = yunet.opencv_faces(YUNET, to_bgr(inputs[0]))
    return yunet.agreement([(yunet.faces_of(ours), expected)]) >= 0.97


def time_opencv(clock, frames, threads):
    pictures = [to_bgr(frame).tobytes() for frame in frames]
    size = frames[0].width, frames[0].height
    return yunet.ask_opencv("measure", str(YUNET), pictures, *size, threads, clock.name)


def time_cudnn(clock, frames, threads):
    import cudnn

    bgr = to_bgr(frames[0])
    return cudnn.time_yunet(clock, YUNET, bgr, yunet.opencv_faces(YUNET, bgr)[yunet.SCORE].max())


def row(name, source, sizes):
    return Row(
        name,
        f'clfacedetect display=false model="{YUNET}"',
        formats=["NV12"],
        sizes=sizes,
        source=source,
        check=is_right,
        cpu={"OpenCV DNN": OwnTimer(time_opencv)},
        gpu={"cuDNN, network alone": OwnTimer(time_cudnn)},
    )


ROWS = []
if YUNET.exists() and yunet.opencv_has_yunet():
    ROWS = [row("yunet", GROUP, EVERY_SIZE), row("yunet-crowd", CROWD, ["1080p"])]
