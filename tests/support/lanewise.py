"""Rewrites a program's LLVM code, so that Oclgrind follows undefined values lane by lane.

At the end of a row, kernels compute whole vectors and store only the lanes inside. Oclgrind 21.10
follows that through operators, but:

- In a shuffle it takes lane 11 for undefined, and crashes on a lane that is left open.
- A built-in function such as `min` gives a report for any undefined lane, used or not.
- So does a store to the workspace.
- One undefined count in a shift spoils all lanes.
- A lane or byte stays undefined after `& mask` or `&&` has cleared it, or `?:` has passed it over.

The new code computes the same values. An undefined lane stays undefined, and is reported when it
reaches a branch, an address, or any buffer but the workspace. The patterns are for the code of
LLVM 14, without optimisation.
"""

import ctypes as C
import re

_SCALAR = r"(?:i\d+|float)"
_VECTOR = rf"<(?:2|4|8|16) x {_SCALAR}>"
_VALUE = r"(?:<[^>]*>|[^ ,()]+)"
_WORKSPACE = "%workspace|%fields|%scratches"  # the names that it has as the last argument
_MOVES_LANES = re.compile(r"_Z\d+(shuffle2?|select|cross|(fast_)?normalize)D")

# The top 16 bits of an address are its buffer's number. Atomics keep these clear of the race check.
_PRELUDE = """
@workspace.number = addrspace(1) global i32 0
declare i32 @_Z9atomic_or.own(i32 addrspace(1)*, i32)
declare i32 @_Z11atomic_xchg.own(i32 addrspace(1)*, i32)
define void @note.workspace(i64 %address) {
  %top = lshr i64 %address, 48
  %number = trunc i64 %top to i32
  call i32 @_Z11atomic_xchg.own(i32 addrspace(1)* @workspace.number, i32 %number)
  ret void
}
define i1 @in.workspace(i64 %address) {
  %top = lshr i64 %address, 48
  %number = trunc i64 %top to i32
  %noted = call i32 @_Z9atomic_or.own(i32 addrspace(1)* @workspace.number, i32 0)
  %same = icmp eq i32 %noted, %number
  ret i1 %same
}"""


def _shape(type):
    """The number of lanes, and the bits of each."""
    lanes, bits = re.fullmatch(r"(?:<(\d+) x )?(?:i(\d+)|float)>?", type).groups()
    return int(lanes or 1), int(bits or 32)


def _defined(name, type):
    """Code that gives %name.defined the value of %name. Oclgrind trusts an atomic store."""
    lanes, bits = _shape(type)
    word = f"i{lanes * bits}"
    return f"""
  %{name}.slot = alloca {word}
  %{name}.in = bitcast {type} %{name} to {word}
  store atomic {word} %{name}.in, {word}* %{name}.slot unordered, align 1
  %{name}.out = load {word}, {word}* %{name}.slot, align 1
  %{name}.defined = bitcast {word} %{name}.out to {type}"""


class _Program:
    """Each method with a `match` gives the code that takes the place of an instruction."""

    def __init__(self, text):
        self.text, self.functions, self.declarations = text, {}, set()

    def call(self, result, arguments, body):
        """A call of a new function, whose parameters are %a0, %a1 and so on."""
        parameters = ", ".join(f"{type} %a{i}" for i, (type, _) in enumerate(arguments))
        key = result, parameters, body
        name = self.functions.setdefault(key, f"@lanewise.{len(self.functions)}")
        return f"call {result} {name}({', '.join(map(' '.join, arguments))})"

    def shuffle(self, match):
        """Moves the lanes one by one."""
        type, first, second, lanes, mask = match.groups()
        count, scalar = _shape(type)[0], type.split()[-1][:-1]
        result, picks = f"<{lanes} x {scalar}>", re.findall(r"i32 (\w+)", mask)
        body, last = "", "undef"
        for lane, pick in enumerate(picks):
            if pick.isdigit():
                source, index = divmod(int(pick), count)
                body += f"""
  %e{lane} = extractelement {type} %a{source}, i32 {index}
  %v{lane} = insertelement {result} {last}, {scalar} %e{lane}, i32 {lane}"""
                last = f"%v{lane}"
        return self.call(result, [(type, first), (type, second)], f"{body}\n  ret {result} {last}")

    def by_lanes(self, result, arguments, operation):
        """Works on defined values, then spoils the lanes that came from undefined ones."""
        lanes, bits = _shape(result)
        words, body, passed, spoil, last = f"<{lanes} x i{bits}>", "", [], "", "%words"
        for i, (type, _) in enumerate(arguments):
            if _shape(type)[0] != lanes:
                passed.append(f"{type} %a{i}")
                continue
            body += _defined(f"a{i}", type)
            passed.append(f"{type} %a{i}.defined")
            spoil += f"""
  %never{i} = {"fcmp one" if "float" in type else "icmp ne"} {type} %a{i}, %a{i}
  %zeros{i} = zext <{lanes} x i1> %never{i} to {words}
  %spoilt{i} = or {words} {last}, %zeros{i}"""
            last = f"%spoilt{i}"
        body += f"""
  %value = {operation(passed)}
  %words = bitcast {result} %value to {words}{spoil}
  %result = bitcast {words} {last} to {result}
  ret {result} %result"""
        return self.call(result, arguments, body)

    def built_in(self, match):
        start, result, name, listed = match.groups()
        if "*" in listed or _MOVES_LANES.match(name):
            return match[0]
        arguments = re.findall(rf"({_VECTOR}|{_SCALAR}) (?:noundef |\w+ext )*({_VALUE})", listed)
        return self.by_lanes(result, arguments, lambda passed: f"{start}({', '.join(passed)})")

    def shift(self, match):
        name, type, value, count = match.groups()
        shift = f"{name} {type} %a0.defined, %a1.defined"
        return f"= {self.by_lanes(type, [(type, value), (type, count)], lambda _: shift)}"

    def mask(self, match):
        """`value & mask` is the mask itself where that is 0."""
        type, value, mask = match.groups()
        lanes = _shape(type)[0]
        body = f"""{_defined("a1", type)}
  %off = icmp eq {type} %a1.defined, zeroinitializer
  %masked = and {type} %a0, %a1
  %result = select <{lanes} x i1> %off, {type} %a1, {type} %masked
  ret {type} %result"""
        return f"= {self.call(type, [(type, value), (type, mask)], body)}"

    def mask_bytes(self, match):
        """`word & 0xff` and the like."""
        word, mask = match[1], int(match[2]).to_bytes(4, "little", signed=True)
        if {*mask} != {0, 255}:
            return match[0]
        body = "\n  %v0 = bitcast i32 %a0 to <4 x i8>"
        for i, byte in enumerate(i for i in range(4) if not mask[i]):
            body += f"\n  %v{i + 1} = insertelement <4 x i8> %v{i}, i8 0, i32 {byte}"
        body += f"\n  %result = bitcast <4 x i8> %v{mask.count(0)} to i32\n  ret i32 %result"
        return f"= {self.call('i32', [('i32', word)], body)}"

    def both(self, match):
        """`first && second` is the first where that is false."""
        type, first, second = match.groups()
        wide = type.replace("i1", "i8")
        body = f"""
  %first = zext {type} %a0 to {wide}{_defined("first", wide)}
  %on = icmp ne {wide} %first.defined, zeroinitializer
  %both = and {type} %a0, %a1
  %result = select {type} %on, {type} %both, {type} %a0
  ret {type} %result"""
        return f"= {self.call(type, [(type, first), (type, second)], body)}"

    def store(self, match):
        """A store to the workspace writes a defined value, and then an unchecked copy over it."""
        type, value, pointer, address, space = match.group(
            "type", "value", "pointer", "address", "space"
        )
        lanes, bits = _shape(type)
        copy = f"@llvm.memcpy.p{space}i8.p0i8.i64"
        target = f"i8 addrspace({space})*"
        if copy not in self.text:
            self.declarations.add(f"declare void {copy}({target}, i8*, i64, i1)")
        test = f"""
  %address = ptrtoint {pointer} %a1 to i64
  %near = call i1 @in.workspace(i64 %address)
  br i1 {"%near" if space == "1" else "true"}, label %inside, label %outside"""
        before = f"""{test}
outside:
  ret {type} %a0
inside:{_defined("a0", type)}
  ret {type} %a0.defined"""
        after = f"""{test}
outside:
  ret void
inside:
  %slot = alloca {type}
  store {type} %a0, {type}* %slot
  %from = bitcast {type}* %slot to i8*
  %to = bitcast {pointer} %a1 to {target}
  call void {copy}({target} %to, i8* %from, i64 {lanes * bits // 8}, i1 false)
  ret void"""
        arguments, stored = [(type, value), (pointer, address)], f"%stored.{match.start()}"
        start, end = (place - match.start() for place in match.span("value"))
        return (
            f"  {stored} = {self.call(type, arguments, before)}\n"
            f"{match[0][:start]}{stored}{match[0][end:]}\n"
            f"  {self.call('void', arguments, after)}"
        )

    def replace(self, pattern, replacement):
        self.text, count = re.subn(pattern, replacement, self.text, flags=re.M)
        return count

    def rewrite(self):
        workspace = rf"([^,(]* addrspace\(1\)\*)[\w ]* ({_WORKSPACE})"
        in_buffer = self.replace(
            rf"^define .*spir_kernel .*, {workspace}\).*\n.*:$",
            r"""\g<0>
  %workspace.start = ptrtoint \1 \2 to i64
  call void @note.workspace(i64 %workspace.start)""",
        )
        self.replace(
            rf"shufflevector (<\d+ x \w+>) ({_VALUE}), \1 ({_VALUE}), <(\d+) x i32> (<[^>]*>)",
            self.shuffle,
        )
        self.replace(
            rf"(call (?:spir_func )?({_VECTOR}) @(_Z\w+|llvm\.fmuladd\.\w+))\((.*)\)(?: #\d+)?",
            self.built_in,
        )
        self.replace(rf"= and (<(?:2|4|8|16) x i(?:8|16|32)>) ({_VALUE}), (%[\w.]+)", self.mask)
        self.replace(r"= and i32 (%[\w.]+), (-?\d+)", self.mask_bytes)
        self.replace(rf"= and (<(?:2|4|8|16) x i1>) ({_VALUE}), ({_VALUE})", self.both)
        self.replace(rf"= (shl|lshr|ashr) ({_VECTOR}) ({_VALUE}), (%[\w.]+)", self.shift)
        value = rf"(?P<type>{_VECTOR}|{_SCALAR}) (?:noundef )?(?P<value>%[\w.]+)"
        spaces = "13" if in_buffer else "3"
        pointer = rf"(?P<pointer>[^,]* addrspace\((?P<space>[{spaces}])\)\*)"
        address = rf"{pointer} (?:noundef )?(?P<address>%[\w.]+)"
        self.replace(rf"^  store {value}, {address}.*", self.store)
        self.replace(rf"^  call .*vstore\d\w*\({value}, i64 noundef 0, {address}.*", self.store)
        functions = (
            f"define {result} {name}({parameters}) {{{body}\n}}"
            for (result, parameters, body), name in self.functions.items()
        )
        return "\n".join([self.text, _PRELUDE, *self.declarations, *functions])


def rewrite(llvm, bitcode):
    """`llvm` is the library that made `bitcode`."""

    def call(name, *arguments):
        function = getattr(llvm, f"LLVM{name}")
        function.restype = C.c_void_p
        return C.c_void_p(function(*arguments))

    def parse(data):
        buffer = call("CreateMemoryBufferWithMemoryRangeCopy", data, C.c_size_t(len(data)), b"")
        module, error = C.c_void_p(), C.c_char_p()
        call("ParseIRInContext", context, buffer, C.byref(module), C.byref(error))
        assert module, error.value
        return module

    context = call("ContextCreate")
    old = call("PrintModuleToString", parse(bitcode))
    text = _Program(C.string_at(old).decode()).rewrite()
    new = call("WriteBitcodeToMemoryBuffer", parse(text.encode()))
    bitcode = C.string_at(call("GetBufferStart", new), call("GetBufferSize", new).value)
    call("DisposeMemoryBuffer", new)
    call("DisposeMessage", old)
    call("ContextDispose", context)
    return bitcode
