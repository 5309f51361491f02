"""Every element, on drivers and hosts that are small, odd or failing."""

import itertools
import locale
import re
import shutil
import subprocess
import sys

import pytest

from support import BUILD, ROOT, BusError, driver, error_of, grid
from support.device import Context, shared_context
from support.elements import ELEMENTS, assert_same, every_element, one_element_unless_full
from support.launch import wait_until

one_tuning = pytest.mark.one_tuning


@every_element
@one_tuning
def test_without_a_driver_the_error_says_what_to_install(element):
    with driver.pretend(no_platforms=True):
        assert "pocl-opencl-icd" in error_of(element.launch, *element.frames(), context=False)


@every_element
@one_tuning
def test_an_unknown_device_gives_the_list_of_devices(element):
    text = error_of(element.launch_with("device=abacus"), *element.frames(), context=False)
    with Context() as context:
        assert "abacus" in text and context.name in text


@one_tuning
def test_a_platform_without_devices_is_passed_over():
    with Context() as usual, driver.pretend(empty_platform=True), Context() as found:
        assert found.name == usual.name


@one_tuning
def test_making_elements_makes_no_opencl_call():
    script = "from support import driver; d = driver.load(); import support.elements as e;"
    script += "[x.properties for x in e.ELEMENTS]; print(d.calls)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "tests") == b"0\n"


@grid(10, element=ELEMENTS)
@one_tuning
def test_a_small_device_gives_the_same_results(element):
    frames = element.frames()
    expected = element.run(frames)
    limits = dict(driver.EMBEDDED)
    if "NVIDIA" in shared_context().name:  # whose driver adds a few bytes to each kernel's
        limits["local_memory"] += 16
    with driver.pretend(**limits), Context() as small:
        assert_same(element.run(frames, context=small), expected, loosely=True)


@one_element_unless_full("clmatmul")
@one_tuning
def test_so_does_one_that_allows_each_kernel_less_than_it_has(element):
    """As drivers do for kernels with many registers."""
    with driver.pretend(kernel_group_size=32), Context() as limited:
        out = element.run(element.frames(), context=limited)
    assert_same(out, element.run(element.frames()), loosely=True)


@grid(6, element=ELEMENTS)
def test_old_memory_never_reaches_the_result(element):
    """Also in the code for native vectors, which Oclgrind cannot build."""
    outputs = []
    for byte in 0x01, 0xFF:
        with driver.pretend(garbage=byte), Context() as context:
            outputs.append(element.run(element.frames(size=(97, 65)), context=context))
    assert_same(*outputs)


@one_tuning
def test_kernels_need_no_images_doubles_or_64_bit_integers():
    paths = {*ROOT.glob("kernels/**/*.cl"), *ROOT.glob("kernels/**/*.h")}
    paths.remove(ROOT / "kernels/geometry/abreast.h")  # which only PoCL on a CPU builds
    for path in paths:
        code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
        assert not re.search(r"\b((double|u?long)\d*|image[123]d\w*_t)\b", code), path


@grid(8, element=[e for e in ELEMENTS if e.name != "cltrack"])  # which reads only meta
def test_a_frame_that_the_device_has_no_room_for(element):
    with driver.pretend(allocation=1000), Context() as tiny:
        assert "no room" in error_of(element.launch, *element.frames(), context=tiny)


@one_element_unless_full("clgaussian")
@one_tuning
def test_what_another_driver_left_in_the_cache_is_not_used(element, tmp_path, monkeypatch):
    monkeypatch.setenv("GST_CL_CACHE_DIR", str(tmp_path))
    outputs, stats = [], []
    for updated in False, True, False:
        with driver.pretend(updated=updated), Context() as context:
            outputs.append(element.run(element.frames(), context=context))
            stats.append((context.stats["builds"], context.stats["cache-hits"]))
        assert_same(outputs[-1], outputs[0])
    builds = stats[0][0]
    is_cached = element.name != "clprogram"  # a binary would not tell its kernels' arguments
    assert stats == [(builds, 0), (builds, 0), (0, builds) if is_cached else (builds, 0)]


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"]
    if not shutil.which(command[0]) or subprocess.run(command).returncode:
        pytest.skip("the German locale cannot be made here")
    return folder


@every_element
@one_tuning
def test_a_decimal_comma_changes_nothing(element, locales, monkeypatch):
    expected = element.run(element.frames())
    monkeypatch.setenv("LOCPATH", str(locales))
    locale.setlocale(locale.LC_NUMERIC, "de_DE")
    try:
        assert locale.localeconv()["decimal_point"] == ","
        out = element.run(element.frames(), context=False)  # which builds the programs anew
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
    assert_same(out, expected)


@one_tuning
def test_failures_can_be_injected_into_every_call_that_the_plugin_makes():
    if not shutil.which("nm"):
        pytest.skip("no nm")
    binaries = [BUILD / "gst" / "libgstclvision.so", BUILD / "gst" / "cl" / "libgstclvision-1.0.so"]
    imported = subprocess.check_output(["nm", "-Du", *binaries], text=True)
    wrapped = (ROOT / "tests" / "support" / "driver.c").read_text()
    calls = set(re.findall(r" U (cl(?!Retain|Release)[A-Z]\w+)", imported))
    assert "clEnqueueNDRangeKernel" in calls
    assert not [name for name in calls if not re.search(rf"\b{name}\b", wrapped)]


def fail_each_call(element, **options):
    """A failure is an error that names it, or does no harm. Either way, nothing leaks."""
    inputs = [*map(list, zip(element.frames(0), element.frames(1)))]
    expected = element.run(inputs, **options)
    controls = driver.load()
    objects, reported = controls.objects, 0
    for number in itertools.count(1):
        with driver.pretend(fail_at=controls.calls + number, failed=0):
            try:
                outputs = element.run(inputs, **options)
            except BusError as error:
                assert controls.failed, error
                assert f"{controls.failed.decode()} failed with {driver.FAILURE}" in str(error)
                reported += 1
            else:
                assert len(outputs) == len(expected), f"after {controls.failed} failed"
                for pair in zip(outputs, expected):
                    assert_same(*pair)
            failed = controls.failed
        wait_until(lambda: controls.objects <= objects, f"a leak after {failed} failed", 5)
        if not failed:
            break
    assert reported


@grid(10, element=ELEMENTS)
def test_any_call_may_fail_in_a_stream(element):
    fail_each_call(element)


@pytest.mark.parametrize("cached", [False, True])
@one_element_unless_full("clgaussian")
@one_tuning
def test_any_call_may_fail_from_a_cold_start(element, cached, tmp_path, monkeypatch):
    monkeypatch.setenv("GST_CL_CACHE_DIR", str(tmp_path) if cached else "")
    fail_each_call(element, context=False)
