"""OpenCV's FaceDetectorYN as a child process, since Debian 12's OpenCV cannot load YuNet.

Calls and answers are pickled. They hold no arrays, whose pickles depend on numpy's version.
"""

import pickle
import sys
import time

import cv2
import numpy as np


def has_yunet():
    return tuple(map(int, cv2.__version__.split(".")[:2])) >= (4, 8)


def _picture(data, width, height):
    return np.frombuffer(data, np.uint8).reshape(height, width, 3)


def detect(model, data, width, height, options):
    detector = cv2.FaceDetectorYN.create(model, "", (width, height), *options)
    _, faces = detector.detect(_picture(data, width, height))
    return [] if faces is None else faces.tolist()


def measure(model, frames, width, height, threads, clock):
    """Median milliseconds for a frame, by the function of `time` that `clock` names."""
    cv2.setNumThreads(threads)
    detector = cv2.FaceDetectorYN.create(model, "", (width, height), 0.6, 0.3)
    now, times = getattr(time, clock), []
    for data in frames * 3:
        start = now()
        detector.detect(_picture(data, width, height))
        times.append(now() - start)
    return 1e3 * float(np.median(times[len(frames) :]))


if __name__ == "__main__":
    while sys.stdin.buffer.peek(1):
        function, arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(globals()[function](*arguments), sys.stdout.buffer, protocol=4)
        sys.stdout.flush()
