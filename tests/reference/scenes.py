"""The picture of each element at work."""

import os
from typing import NamedTuple

import cv2
import numpy as np

from support import DATA, ROOT, from_rgb, read_rgb, run

WIDTH, HEIGHT, GAP = 300, 200, 6
QUALITY = 80


class Scene(NamedTuple):
    launch: str
    inputs: tuple = ("coffee",)


CAT, FACE, BOTH = ("chelsea",), ("astronaut",), ("coffee", "chelsea")
DRAW = "clcvtcolor ! video/x-raw,format=RGBx ! cloverlay thickness=2"
FIND = "clfacedetect min-neighbors=5"
SCENES = {
    "clbackproject": Scene('clbackproject channels=u+v region="<135,65,20,12>"'),
    "clbilateral": Scene("clbilateral diameter=15 sigma-color=80", CAT),
    "clblobs": Scene(f"clthreshold threshold=190 ! clblobs min-area=60 ! {DRAW} show=boxes"),
    "clbox": Scene("clbox kernel-width=25 kernel-height=3"),
    "clcanny": Scene("clcanny", FACE),
    "clchannel": Scene("clchannel channel=blue"),
    "clcombine": Scene("clcombine operation=absdiff", BOTH),
    "clconvolve": Scene('clconvolve kernel="<<-2,-1,0>,<-1,1,1>,<0,1,2>>"', CAT),
    "clcvtcolor": Scene("clcvtcolor conversion=rgb-to-hsv"),
    "cldilate": Scene("cldilate kernel-size=7 shape=ellipse"),
    "clequalizehist": Scene("clequalizehist", CAT),
    "clerode": Scene("clerode kernel-size=7 shape=ellipse"),
    "clfaceblur": Scene("clfaceblur", FACE),
    "clfacedetect": Scene(FIND, FACE),
    "clfindcontours": Scene("clfindcontours threshold=150 min-area=100 ! cloverlay thickness=2"),
    "clflip": Scene("clflip video-direction=horiz"),
    "clgaussian": Scene("clgaussian sigma=3"),
    "clgoodfeatures": Scene("clgoodfeatures max-corners=80 ! cloverlay thickness=2", FACE),
    "clgradient": Scene("clgradient", CAT),
    "clharris": Scene("clharris block-size=5", FACE),
    "clhistogram": Scene("clhistogram bins=32 channels=r+g+b ! cloverlay", CAT),
    "clhoughlines": Scene(f"clcanny ! clhoughlines threshold=60 max-lines=6 ! {DRAW}", FACE),
    "clinrange": Scene('clinrange lower="<110,0,0>" upper="<255,75,50>" output=frame'),
    "clintegral": Scene("clintegral ! clscalar operation=divide value=24000"),
    "clkmeans": Scene("clkmeans clusters=5"),
    "cllaplacian": Scene("cllaplacian kernel-size=3"),
    "clmatmul": Scene(
        "in0. ! clcvtcolor ! video/x-raw,format=GRAY8 ! clscalar operation=divide value=255"
        " ! tee name=t ! queue ! cltranspose ! m.sink_1 t. ! queue ! m.sink_0"
        " clmatmul name=m ! clscalar operation=multiply value=2.5"
    ),
    "clmeanshift": Scene("clmeanshift spatial-radius=8 color-radius=30"),
    "clmedian": Scene("clmedian kernel-size=9", CAT),
    "clmerge": Scene("clmerge", BOTH),
    "clmorphology": Scene("clmorphology operation=gradient"),
    "cloverlay": Scene(
        f"{FIND} display=false ! clhistogram bins=32 ! clgoodfeatures max-corners=40 ! cloverlay",
        FACE,
    ),
    "clprogram": Scene("clprogram location=pipelines/kernels/ripple.cl parameters=p,height=4"),
    "clpyramid": Scene("clpyramid level=4 mosaic=true"),
    "clremap": Scene(
        'clremap camera-matrix="<<200,0,150>,<0,200,100>,<0,0,1>>" distortion="<0.5,0,0,0>"'
    ),
    "clresize": Scene("clresize interpolation=area ! video/x-raw,width=150"),
    "clrotate": Scene("clrotate degrees=20"),
    "clscalar": Scene("clscalar operation=multiply value=1.6", CAT),
    "clsift": Scene("clsift max-features=80 ! cloverlay", FACE),
    "clsobel": Scene("clsobel magnitude=true"),
    "clstats": Scene("clstats ! cloverlay", CAT),
    "clsurf": Scene("clsurf max-features=40 ! cloverlay", FACE),
    "clthreshold": Scene("clthreshold threshold=110"),
    "cltrack": Scene(f"{FIND} display=false ! cltrack ! cloverlay", FACE),
    "cltranspose": Scene("cltranspose"),
    "clwarpaffine": Scene('clwarpaffine matrix="<<1,0.3,-30>,<0,1,0>>"'),
    "clwarpperspective": Scene(
        'clwarpperspective target-points="<<50,20>,<260,40>,<290,170>,<10,195>>"'
    ),
}


def path_of(name):
    return ROOT / "docs" / "elements" / f"{name}.jpg"


def load(name):
    rgb = read_rgb(DATA / f"{name}.jpg")
    top = rgb[: rgb.shape[1] * HEIGHT // WIDTH]
    return cv2.resize(top, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def framed(rgb):
    """In the middle of a white panel, shrunk if need be."""
    scale = min(WIDTH / rgb.shape[1], HEIGHT / rgb.shape[0], 1)
    rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    panel = np.full((HEIGHT, WIDTH + GAP, 3), 255, np.uint8)
    top, left = (HEIGHT - rgb.shape[0]) // 2, (WIDTH + GAP - rgb.shape[1]) // 2
    panel[top : top + rgb.shape[0], left : left + rgb.shape[1]] = rgb
    return panel


def draw(name):
    os.chdir(ROOT)
    scene = SCENES[name]
    inputs = [*map(load, scene.inputs)]
    launch = f"{scene.launch} ! videoconvert ! video/x-raw,format=RGB"
    output = run(launch, *(from_rgb(rgb, "RGBx") for rgb in inputs)).array
    strip = cv2.cvtColor(np.hstack([*map(framed, [*inputs, output])]), cv2.COLOR_RGB2BGR)
    path_of(name).parent.mkdir(exist_ok=True)
    settings = [cv2.IMWRITE_JPEG_QUALITY, QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    cv2.imwrite(str(path_of(name)), strip, settings)
