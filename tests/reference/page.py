"""The text of the element reference."""

import re

import gi

import scenes
from support import FORMATS, ROOT, gst

gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst  # noqa: E402

PATH = ROOT / "docs" / "elements.md"

# By their folders under gst/.
FAMILIES = {
    "face": "Faces",
    "regions": "Regions and drawing",
    "filter": "Filters",
    "morphology": "Morphology",
    "geometry": "Geometry",
    "color": "Colour",
    "arithmetic": "Arithmetic",
    "histogram": "Histograms",
    "features": "Features and segmentation",
    "program": "Your own kernels",
}

INTRODUCTION = f"""\
<!-- Generated from the plugin and its doc comments by tests/reference/write. -->
# Elements

Unless its entry says otherwise, an element takes `video/x-raw` of 1x1 to 16384x16384 pixels in any
of these formats: {", ".join(FORMATS)}.

Every element has the property `device`, which [devices.md](devices.md) describes. All others can be
changed while playing, and numbers are controllable. [opencv.md](opencv.md) finds the element for an
OpenCV function or a stock element.

Each picture has the input on the left and the output on the right. The photographs are by NASA
(public domain), Rachel Michetti and Stefan van der Walt (CC0).
"""

NO_LIMIT = 2**31 - 1
BASE_CLASSES = "GstObject", "GstAggregator", "GstBaseTransform"
MATRIX = "application/x-cl-matrix"


def read_comments():
    """The family and the doc comment of each element."""
    comments = {}
    for path in ROOT.glob("gst/*/*.c"):
        for name, text in re.findall(r"SECTION:element-(\w+)\n(.*?) \*/", path.read_text(), re.S):
            comments[name] = path.parent.name, re.sub(r"^ \* ?", "", text, flags=re.M).strip()
    return comments


def to_markdown(paragraph):
    if paragraph.startswith("gst-launch"):
        return "```\n" + re.sub(r"[ \\]*\n *(?! *gst-launch)", " ", paragraph) + "\n```"
    return re.sub(r"docs/([\w-]+\.md)", r"[\1](\1)", paragraph)


def describe_choices(spec):
    """The nicks of an enum or flags, and those of the default."""
    is_enum = GObject.type_is_a(spec.value_type, GObject.TYPE_ENUM)
    values = type(spec.default_value).__dict__["__enum_values__" if is_enum else "__flags_values__"]
    nicks = {int(v): v.value_nick if is_enum else v.first_value_nick for v in values.values()}
    default = int(spec.default_value)
    chosen = [nicks[default]] if is_enum else [n for v, n in nicks.items() if v & default]
    listed = ", ".join(f"`{nick}`" for nick in nicks.values())
    if not is_enum and len(chosen) == len(nicks) > 1:
        return f"any of {listed}", "all"
    return listed if is_enum else f"any of {listed}", f"`{'+'.join(chosen)}`" if chosen else ""


def describe_range(spec):
    if "0xAARRGGBB" in spec.blurb:
        return "colour", f"`0x{spec.default_value:08x}`"
    kind = "number" if spec.value_type == GObject.TYPE_DOUBLE else "integer"
    if spec.minimum > -NO_LIMIT:
        kind += f" from {spec.minimum:g}"
    if spec.maximum < NO_LIMIT:
        kind += f" to {spec.maximum:.8g}"
    return kind, f"{spec.default_value:.8g}"


def describe_values(element, spec):
    """What a property takes, and its default."""
    kind = spec.value_type.fundamental
    if kind in (GObject.TYPE_ENUM, GObject.TYPE_FLAGS):
        return describe_choices(spec)
    if kind in (GObject.TYPE_INT, GObject.TYPE_UINT, GObject.TYPE_DOUBLE):
        return describe_range(spec)
    if kind == GObject.TYPE_BOOLEAN:
        return "boolean", str(spec.default_value).lower()
    if kind == GObject.TYPE_STRING:
        return "string", f"`{spec.default_value}`" if spec.default_value else ""
    if kind.name == "GstValueArray":
        # Without gst-python, PyGObject cannot read this type.
        numbers = gst.to_text(gst.get_property(hash(element), spec.name)).replace(" ", "")
        return "numbers", f"`{numbers}`" if numbers != "<>" else ""
    return spec.value_type.name, ""


def describe_properties(element):
    rows = ["| Property | Values | Default | Meaning |", "|---|---|---|---|"]
    for spec in element.list_properties():
        if spec.name != "device" and spec.owner_type.name not in BASE_CLASSES:
            blurb = spec.blurb.replace("<", "&lt;").replace("|", "\\|")
            rows.append(
                f"| `{spec.name}` | {' | '.join(describe_values(element, spec))} | {blurb} |"
            )
    return ["\n".join(rows)] if len(rows) > 2 else []


def describe_pads(element):
    """Where they are not the usual."""
    notes, verbs = [], {}
    for template in sorted(element.get_pad_template_list(), key=lambda t: t.name_template):
        caps = template.get_caps().to_string()
        extras = sorted(set(re.findall(rf"GRAY16_LE|AYUV|P010_10LE|{MATRIX}", caps)))
        if template.presence == Gst.PadPresence.REQUEST:
            notes.append(f"Its inputs are the request pads `{template.name_template}`.")
        if extras:
            what = ", ".join(f"`{extra}`" for extra in extras)
            what += " as well as the usual formats" if "video/x-raw" in caps else ""
            verb = "takes" if template.direction == Gst.PadDirection.SINK else "gives"
            verbs.setdefault(what, []).append(verb)
    notes += [f"It {' and '.join(both)} {what}." for what, both in verbs.items()]
    return [" ".join(notes)] if notes else []


def compose_entry(name, comment):
    element = Gst.ElementFactory.make(name)
    picture = scenes.path_of(name).relative_to(PATH.parent)
    return "\n\n".join(
        [
            f"### {name}",
            *map(to_markdown, comment.split("\n\n")),
            f"![{name}: input and output]({picture})<br>`{scenes.SCENES[name].launch}`",
            *describe_pads(element),
            *describe_properties(element),
        ]
    )


def compose(names, written):
    """An element that this build leaves out keeps the entry that it has in `written`."""
    Gst.init(None)
    comments = dict(sorted(read_comments().items()))
    entries = {
        m[1]: m[0].strip() for m in re.finditer(r"^### (\w+)\n(?:(?!##).*\n)*", written, re.M)
    }
    entries.update({name: compose_entry(name, comments[name][1]) for name in names})

    index, body = ["| Family | Elements |", "|---|---|"], []
    for folder, title in FAMILIES.items():
        members = [name for name, (family, _) in comments.items() if family == folder]
        index.append(f"| {title} | {', '.join(f'[{name}](#{name})' for name in members)} |")
        body += [f"## {title}", *(entries[name] for name in members)]
    assert {family for family, _ in comments.values()} <= FAMILIES.keys()
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(index), *body]) + "\n"
