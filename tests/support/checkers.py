"""The second build, with AddressSanitizer and UndefinedBehaviorSanitizer."""

import contextlib
import functools
import subprocess
from pathlib import Path

from .paths import BUILD, ROOT

SANITIZED = BUILD / "sanitized"

# With all plugins, GLib outgrows its table of quarks and leaks the old one on purpose. Its stack
# is too short to suppress.
_PLUGINS = "app coreelements coretracers imagefreeze jpeg videoconvertscale videotestsrc".split()


def _ask(*command):
    return subprocess.check_output(command, text=True).strip()


@functools.cache
def sanitizer_variables():
    """Those that make a program use the second build; none if .ci/run has not made it."""
    if not SANITIZED.exists():
        return {}
    installed = Path(_ask("pkg-config", "--variable=pluginsdir", "gstreamer-1.0"))
    (SANITIZED / "plugins").mkdir(exist_ok=True)
    for name in (f"libgst{plugin}.so" for plugin in _PLUGINS):
        with contextlib.suppress(FileExistsError):
            (SANITIZED / "plugins" / name).symlink_to(installed / name)
    return {
        "LD_PRELOAD": _ask("cc", "-print-file-name=libasan.so"),
        "GST_PLUGIN_PATH": str(SANITIZED / "gst"),
        "GST_PLUGIN_SYSTEM_PATH": str(SANITIZED / "plugins"),
        "GST_REGISTRY": str(SANITIZED / "few-plugins.bin"),
        # ASan would free the signal stack that LLVM sets, and now and then crash on LLVM's TLS.
        "ASAN_OPTIONS": "use_sigaltstack=0:intercept_tls_get_addr=0",
        "G_SLICE": "always-malloc",
        "LSAN_OPTIONS": f"suppressions={ROOT}/tests/support/leaks.supp:print_suppressions=0",
        "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
        "POCL_SIGFPE_HANDLER": "0",  # which would hide a division by zero in the whole process
    }
