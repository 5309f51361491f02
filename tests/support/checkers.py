"""The second build, with AddressSanitizer and UndefinedBehaviorSanitizer."""

from .paths import BUILD, ROOT

SANITIZED = BUILD / "sanitized"


def sanitizer_variables():
    return {
        "GST_PLUGIN_PATH": str(SANITIZED / "gst"),
        "GST_REGISTRY": str(SANITIZED / "registry.bin"),
        "G_SLICE": "always-malloc",
        "LSAN_OPTIONS": f"suppressions={ROOT}/tests/support/leaks.supp:print_suppressions=0",
        "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
        "POCL_SIGFPE_HANDLER": "0",  # which would hide a division by zero in the whole process
    }
