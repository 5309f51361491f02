"""From Frame to GstCaps and GstBuffer, and back."""

import ctypes as C

import numpy as np

from . import gst, results
from .frames import Frame, Layout, Roi
from .gst import call

MATRIX_CAPS = "application/x-cl-matrix"
FRAME_RATE = 30
_NO_TIME = 2**64 - 1
_garbage = np.random.default_rng(0)


def _fields(fields):
    return "".join(f",{name}={gst.to_text(value)}" for name, value in fields.items())


def caps_text(frame):
    fields = {"framerate": f"{FRAME_RATE}/1", **frame.caps}
    # As strings, or GStreamer reads a chroma-site or a colorimetry as something else.
    fields.update(
        {k: f"(string){fields[k]}" for k in ("colorimetry", "chroma-site") if k in fields}
    )
    fields.update(width=frame.width, height=frame.height)
    if frame.is_matrix:
        return MATRIX_CAPS + _fields({**fields, "type": frame.format, "channels": frame.channels})
    return "video/x-raw" + _fields({**fields, "format": frame.format})


def to_caps(frame):
    return call("gst_caps_from_string", "ps", caps_text(frame))


def _default_layout(frame):
    """Offsets, strides and size."""
    if frame.is_matrix:
        return [0], [frame.array[0].nbytes], frame.array.nbytes
    info = gst.VideoInfo()
    format = call("gst_video_format_from_string", "is", frame.format)
    call("gst_video_info_set_format", "ipiuu", C.byref(info), format, frame.width, frame.height)
    return info.offset, info.stride, info.size


def _custom_layout(frame, layout: Layout):
    offsets, strides, size = [], [], 0
    for plane in frame.planes:
        offsets.append(size + layout.offset)
        strides.append(plane[0].nbytes + layout.padding)
        size = offsets[-1] + strides[-1] * len(plane)
    return offsets, strides, size


def _view(data, plane, offset, stride):
    cell = np.empty((1, *plane.shape[1:]), plane.dtype).strides[1:]
    return np.ndarray(plane.shape, plane.dtype, data, offset, (stride, *cell))


def _add_roi(buffer, roi):
    add = "gst_buffer_add_video_region_of_interest_meta"
    meta = gst.RoiMeta.from_address(call(add, "ppsuuuu", buffer, roi.type, *map(int, roi.box)))
    meta.id, meta.parent_id = roi.id, roi.parent_id
    for name, fields in roi.params.items():
        params = call("gst_structure_from_string", "psp", name + _fields(fields), None)
        call("gst_video_region_of_interest_meta_add_param", "vpp", C.byref(meta), params)


def _read_roi(address):
    meta = gst.RoiMeta.from_address(address)
    params = {fields.name: fields for fields in map(gst.to_dict, gst.items(meta.params))}
    kind = call("g_quark_to_string", "su", meta.type)
    return Roi(meta.x, meta.y, meta.width, meta.height, kind, meta.id, meta.parent_id, params)


def _read_result(address):
    meta = gst.ResultMeta.from_address(address)
    arrays = map(gst.boxed_bytes, (meta.items, meta.values))
    source = call("g_quark_to_string", "su", meta.source)
    return {source: results.unpack([*results.KINDS][meta.kind], *arrays)}


def _layout(frame):
    return _custom_layout(frame, frame.layout) if frame.layout else _default_layout(frame)


def planes_in(frame, data):
    """Views of the bytes of a frame that is laid out like `frame`."""
    offsets, strides, _ = _layout(frame)
    return [_view(data, *place) for place in zip(frame.planes, offsets, strides)]


def to_bytes(frame, padding=None):
    """An array. Between the rows is garbage, unless `padding` gives a byte."""
    rest = _garbage.integers(0, 256, 4099, np.uint8) if padding is None else np.uint8(padding)
    data = np.resize(rest, _layout(frame)[2])
    for view, plane in zip(planes_in(frame, data), frame.planes):
        view[...] = plane
    return data


def _add_meta(buffer, frame):
    if frame.layout:
        offsets, strides, _ = _layout(frame)
        format = call("gst_video_format_from_string", "is", frame.format)
        shape = format, frame.width, frame.height, len(offsets)
        places = (C.c_size_t * 4)(*offsets), (C.c_int * 4)(*strides)
        call("gst_buffer_add_video_meta_full", "ppiiuuupp", buffer, 0, *shape, *places)
    for roi in frame.rois:
        _add_roi(buffer, roi)
    return buffer


def wrap(frame, data):
    """A writable buffer over the result of `to_bytes`, which must outlive it."""
    memory = 0, data.ctypes.data, data.size, 0, data.size, None, None
    return _add_meta(call("gst_buffer_new_wrapped_full", "pipzzzpp", *memory), frame)


def to_buffer(frame, allocator=None):
    layout, buffer = frame.layout, call("gst_buffer_new", "p")
    starts = _layout(frame)[0][1:] if layout and layout.separate else []
    for piece in np.split(to_bytes(frame), [start - layout.offset for start in starts]):
        part = call("gst_buffer_new_allocate", "ppzp", allocator, piece.size, None)
        call("gst_buffer_fill", "zpzpz", part, 0, piece.ctypes.data, piece.size)
        buffer = call("gst_buffer_append", "ppp", buffer, part)
    return _add_meta(buffer, frame)


def in_default_layout(frame):
    """The frame's bytes, with zeros for padding."""
    return to_bytes(frame.but(layout=None), padding=0).tobytes()


def stamp(buffer, index, pts=None):
    header = gst.Buffer.from_address(buffer)
    start, end = (i * gst.SECOND // FRAME_RATE for i in (index, index + 1))
    header.pts, header.duration = start if pts is None else pts, end - start


def to_frame(buffer, caps):
    fields = gst.to_dict(call("gst_caps_get_structure", "ppu", caps, 0))
    format = fields["type" if fields.name == MATRIX_CAPS else "format"]
    frame = Frame.blank(format, fields["width"], fields["height"], fields.get("channels", 1))
    pts = gst.Buffer.from_address(buffer).pts
    frame.caps, frame.pts = fields, None if pts == _NO_TIME else pts
    offsets, strides, _ = _default_layout(frame)

    state = C.c_void_p()
    while meta := call("gst_buffer_iterate_meta", "ppp", buffer, C.byref(state)):
        frame.metas.append(call("g_type_name", "sz", gst.Meta.from_address(meta).info[0]))
        if frame.metas[-1] == "GstVideoRegionOfInterestMetaAPI":
            frame.rois.append(_read_roi(meta))
        elif frame.metas[-1] == "GstCLResultMetaAPI":
            frame.results.update(_read_result(meta))
        elif frame.metas[-1] == "GstVideoMetaAPI":
            video = gst.VideoMeta.from_address(meta)
            offsets, strides = video.offset, video.stride

    data = gst.buffer_bytes(buffer)
    for plane, offset, stride in zip(frame.planes, offsets, strides):
        plane[...] = _view(data, plane, offset, stride)
    return frame
