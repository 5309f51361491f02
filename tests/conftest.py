"""Fixtures and options of the conformance suite. See docs/testing.md."""

import faulthandler
import os
import zlib
from pathlib import Path

import cv2
import pytest

from support import driver, gst
from support.paths import EXTRA_DATA

TUNINGS = ["cpu", "gpu"]
HANG_SECONDS = 600


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the whole of each grid")
    parser.addoption("--tuning", choices=TUNINGS, help="run in one tuning only")
    parser.addoption("--one-in", type=int, default=1, metavar="N", help="run a fixed sample")
    parser.addoption("--claims", type=Path, help="folder through which processes share the tests")
    parser.addoption("--shard", type=int, default=0, help="this process's number among them")


def pytest_configure(config):
    driver.load()
    gst.watch_log()
    cv2.setNumThreads(1)  # its idle threads spin, at the cost of the other test processes
    # PoCL keeps a cache of its own, and takes as long again to export a program for ours.
    os.environ.setdefault("GST_CL_CACHE_DIR", "")


def pytest_generate_tests(metafunc):
    only = metafunc.config.getoption("tuning")
    tunings = [only] if only else TUNINGS
    once = metafunc.definition.get_closest_marker("one_tuning")
    metafunc.parametrize("tuning", tunings[-1:] if once else tunings, indirect=True)


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        sampled = zlib.crc32(item.name.encode()) % config.getoption("one_in") == 0
        return sampled and (config.getoption("full") or not item.get_closest_marker("full"))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(autouse=True)
def tuning(request, monkeypatch):
    """Sets GST_CL_TUNING, and fails a test during which GLib logged a warning or a critical."""
    monkeypatch.setenv("GST_CL_TUNING", request.param)
    gst.complaints.clear()
    yield request.param
    assert not gst.complaints


@pytest.fixture
def extra_data():
    """The folder of photos, clips and models that are not part of the project."""
    if not EXTRA_DATA.is_dir():
        pytest.skip(f"no {EXTRA_DATA}: set CLVISION_DATA")
    return EXTRA_DATA


def _claim(session, folder):
    """Yields the tests that no other process has taken, each with the file for its outcome."""
    # Neighbours start on different tunings, so that they do not build the same programs.
    first = TUNINGS[session.config.getoption("shard") % len(TUNINGS)]
    order = sorted(enumerate(session.items), key=lambda e: e[1].callspec.params["tuning"] != first)
    for number, item in order:
        try:
            with open(folder / f"{number}.claim", "x") as claim:
                print(item.nodeid, file=claim)
        except FileExistsError:
            continue
        item.claim = folder / f"{number}.claim"
        yield item


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    folder = session.config.getoption("claims")
    if not folder or session.testsfailed:
        return None
    session.config.option.no_summary = True  # shards.py prints the failures
    mine = _claim(session, folder)
    item = next(mine, None)
    while item:
        following = next(mine, None)
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        item = following
    return True


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if hasattr(item, "claim") and (report.when == "call" or not report.passed):
        with open(item.claim, "a") as claim:
            print(report.outcome, file=claim)
        if report.failed:  # at once, since a later test may kill the process
            item.claim.with_suffix(".why").write_text(f"{report.longreprtext}\n{report.capstderr}")
