"""GStreamer through ctypes, since GPU hosts often have no PyGObject."""

import ctypes as C
import functools
import os

from .paths import BUILD

# One letter for each C type in the signatures below.
_TYPES = {
    "v": None,
    "p": C.c_void_p,
    "s": C.c_char_p,
    "i": C.c_int,
    "u": C.c_uint,
    "z": C.c_size_t,
    "l": C.c_int64,
    "q": C.c_uint64,
    "f": C.c_float,
    "d": C.c_double,
}


class Library:
    """`call(name, "rAB", a, b)` calls a function that takes A and B and returns r."""

    def __init__(self, *names):
        self._handles = [C.CDLL(str(name)) for name in names]

    @functools.cache
    def _find(self, name, signature):
        handle = next(handle for handle in self._handles if hasattr(handle, name))
        return C.CFUNCTYPE(*(_TYPES[letter] for letter in signature))((name, handle))

    def __call__(self, name, signature, *args):
        function = self._find(name, signature)
        result = function(*(a.encode() if isinstance(a, str) else a for a in args))
        return result.decode(errors="replace") if isinstance(result, bytes) else result


def _struct(name, *fields):
    return type(name, (C.Structure,), {"_fields_": list(fields)})


def _many(kind, names):
    return [(name, kind) for name in names.split()]


_MINI_OBJECT = [
    ("gtype", C.c_size_t),
    *_many(C.c_int, "refcount lockstate flags"),
    *_many(C.c_void_p, "copy dispose free"),
    ("private_count", C.c_uint),
    ("private_data", C.c_void_p),
]
_META = [("meta_flags", C.c_int), ("info", C.POINTER(C.c_size_t))]
_PLANES = [("offset", C.c_size_t * 4), ("stride", C.c_int * 4)]

Error = _struct("Error", ("domain", C.c_uint), ("code", C.c_int), ("message", C.c_char_p))
List = _struct("List", *_many(C.c_void_p, "data next"))
Value = _struct("Value", ("gtype", C.c_size_t), ("data", C.c_uint64 * 2))
ParamSpec = _struct(
    "ParamSpec",
    ("klass", C.c_void_p),
    ("name", C.c_char_p),
    ("flags", C.c_uint),
    *_many(C.c_size_t, "value_type owner_type"),
)
Message = _struct("Message", *_MINI_OBJECT, ("type", C.c_uint))
Buffer = _struct(
    "Buffer", *_MINI_OBJECT, ("pool", C.c_void_p), *_many(C.c_uint64, "pts dts duration")
)
Meta = _struct("Meta", *_META)
RoiMeta = _struct(
    "RoiMeta",
    *_META,
    *_many(C.c_int, "type id parent_id x y width height"),
    ("params", C.c_void_p),
)
ResultMeta = _struct(
    "ResultMeta", *_META, *_many(C.c_uint, "source kind count"), *_many(C.c_void_p, "items values")
)
VideoMeta = _struct(
    "VideoMeta",
    *_META,
    ("buffer", C.c_void_p),
    *_many(C.c_int, "flags format id width height n_planes"),
    *_PLANES,
)
VideoInfo = _struct(
    "VideoInfo",
    ("format_info", C.c_void_p),
    *_many(C.c_int, "interlace_mode flags width height"),
    ("size", C.c_size_t),
    *_many(C.c_int, "views chroma_site range matrix transfer primaries par_n par_d fps_n fps_d"),
    *_PLANES,
    ("reserved", C.c_void_p * 4),
)

STATE_NULL, STATE_READY, STATE_PAUSED, STATE_PLAYING = 1, 2, 3, 4
MESSAGE_EOS, MESSAGE_ERROR, MESSAGE_WARNING, MESSAGE_ELEMENT = 1, 2, 4, 1 << 15
PAD_SINK = 2
WRITABLE = 2
SECOND = 10**9
_LOG_COMPLAINTS = 0b11100  # error, critical, warning

# Through the environment, so that programs which the tests start find the same plugin.
os.environ["GST_PLUGIN_PATH"] = str(BUILD / "gst")
os.environ.setdefault("GST_REGISTRY", str(BUILD / "registry.bin"))

call = Library("libgstvideo-1.0.so.0", "libgstapp-1.0.so.0")
call("gst_init", "vpp", None, None)

complaints = []  # GLib's warnings and criticals: each is a fault of the code under test


@C.CFUNCTYPE(None, C.c_char_p, C.c_int, C.c_char_p, C.c_void_p)
def _on_log(domain, level, text, data):
    if level & _LOG_COMPLAINTS:
        complaints.append(text.decode(errors="replace"))
    call("g_log_default_handler", "vsisp", domain, level, text, data)


def watch_log():
    call("g_log_set_default_handler", "ppp", C.cast(_on_log, C.c_void_p), None)


def unref(mini_object):
    call("gst_mini_object_unref", "vp", mini_object)


def object_unref(instance):
    call("gst_object_unref", "vp", instance)


def take_string(pointer):
    text = C.string_at(pointer).decode(errors="replace") if pointer else None
    call("g_free", "vp", pointer)
    return text


def take_error(pointer):
    text = Error.from_address(pointer.value).message.decode(errors="replace")
    call("g_error_free", "vp", pointer)
    return text


def checked(library, name, signature, *args):
    """Calls a function whose last argument, left out here, is a GError **."""
    error = C.c_void_p()
    result = library(name, signature + "p", *args, C.byref(error))
    if error:
        raise RuntimeError(take_error(error))
    return result


def items(node):
    """The data pointers of a GList."""
    while node:
        link = List.from_address(node)
        yield link.data
        node = link.next


_GETTERS = {
    "gint": ("g_value_get_int", "ip"),
    "guint": ("g_value_get_uint", "up"),
    "gint64": ("g_value_get_int64", "lp"),
    "guint64": ("g_value_get_uint64", "qp"),
    "gfloat": ("g_value_get_float", "fp"),
    "gdouble": ("g_value_get_double", "dp"),
    "gchararray": ("g_value_get_string", "sp"),
}
_SEQUENCES = {"GstValueList": "gst_value_list", "GstValueArray": "gst_value_array"}


def buffer_bytes(buffer):
    data = bytearray(call("gst_buffer_get_size", "zp", buffer))
    target = (C.c_char * len(data)).from_buffer(data)
    if call("gst_buffer_extract", "zpzpz", buffer, 0, target, len(data)) != len(data):
        raise OSError("the buffer cannot be mapped")
    return data


def boxed_bytes(boxed):
    size = C.c_size_t()
    return C.string_at(call("g_bytes_get_data", "ppp", boxed, C.byref(size)), size.value)


def to_python(value):
    """A GValue as a number, bool, list, dict or bytes; anything else as GStreamer writes it."""
    kind = call("g_type_name", "sz", Value.from_address(value).gtype)
    boxes = {"GstStructure": to_dict, "GstBuffer": buffer_bytes, "GBytes": boxed_bytes}
    if kind in _GETTERS:
        return call(*_GETTERS[kind], value)
    if kind == "gboolean":
        return bool(call("g_value_get_boolean", "ip", value))
    if kind in _SEQUENCES:
        size = call(_SEQUENCES[kind] + "_get_size", "up", value)
        getter = _SEQUENCES[kind] + "_get_value"
        return [to_python(call(getter, "ppu", value, i)) for i in range(size)]
    if kind in boxes:
        boxed = call("g_value_get_boxed", "pp", value)
        return boxes[kind](boxed) if boxed else None
    return take_string(call("gst_value_serialize", "pp", value))


class Structure(dict):
    """The fields of a GstStructure. Its name is `.name`."""

    name = ""


def to_dict(structure):
    result = Structure()
    result.name = call("gst_structure_get_name", "sp", structure)
    for i in range(call("gst_structure_n_fields", "ip", structure)):
        field = call("gst_structure_nth_field_name", "spu", structure, i)
        result[field] = to_python(call("gst_structure_get_value", "pps", structure, field))
    return result


def to_text(value):
    """A Python value as a launch line would spell it."""
    if isinstance(value, (list, tuple)):
        return "<" + ",".join(map(to_text, value)) + ">"
    return str(value).lower() if isinstance(value, bool) else str(value)


def class_of(instance):
    return C.c_void_p.from_address(instance).value


def kind_of(spec):
    """The name of the fundamental type of a property: "gint", "GEnum", "gchararray"."""
    return call("g_type_name", "sz", call("g_type_fundamental", "zz", spec.value_type))


def find_property(instance, name):
    spec = call("g_object_class_find_property", "pps", class_of(instance), name)
    return ParamSpec.from_address(spec) if spec else None


def get_property(instance, name):
    value = Value()
    call("g_object_get_property", "vpsp", instance, name, C.byref(value))
    result = to_python(C.addressof(value))
    call("g_value_unset", "vp", C.byref(value))
    return result
