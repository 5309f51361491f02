"""Runs each gst-check test of tests/check, to be counted and shared out like the rest."""

import os
import re
import subprocess

import pytest

from support import BUILD, ROOT
from support.checkers import SANITIZED, sanitizer_variables

CHECKS = [
    (path.stem, name)
    for path in sorted(ROOT.glob("tests/check/*.c"))
    for name in re.findall(r"^GST_START_TEST \((\w+)\)", path.read_text(), re.M)
]


@pytest.mark.parametrize("suite, name", CHECKS)
def test_check(suite, name):
    build = SANITIZED if sanitizer_variables() else BUILD
    env = {**os.environ, **sanitizer_variables(), "GST_CHECKS": name}
    result = subprocess.run(build / "tests/check" / suite, env=env, capture_output=True, text=True)
    passed = result.returncode == 0 and "100%: Checks: 1," in result.stdout
    assert passed, result.stdout + result.stderr
