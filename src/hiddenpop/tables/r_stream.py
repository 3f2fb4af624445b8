"""R's serialization format, as "R Internals" describes it.

A workspace may hold models, functions and plots beside the data. The format gives no lengths to
skip by, so each has to be walked through, and the libraries that read R files stop at some.
"""

import codecs
import io
from collections.abc import Generator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

NA_INTEGER = -(2**31)


class Type(IntEnum):
    SYMBOL = 1
    PAIRS = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    CALL = 6
    SPECIAL = 7
    BUILTIN = 8
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    TEXT = 16
    DOTS = 17
    LIST = 19
    EXPRESSIONS = 20
    BYTECODE = 21
    POINTER = 22
    WEAK_REFERENCE = 23
    RAW = 24
    ALTERNATIVE = 238
    PAIRS_WITH_ATTRIBUTES = 239
    CALL_WITH_ATTRIBUTES = 240
    SHARED_CALL = 243
    FIRST_SHARED_CALL = 244
    PERSISTENT = 247
    PACKAGE = 248
    NAMESPACE = 249
    REFERENCE = 255


_PAIRED = (Type.PAIRS, Type.CLOSURE, Type.PROMISE, Type.CALL, Type.DOTS)
_WITH_ATTRIBUTES = (Type.PAIRS_WITH_ATTRIBUTES, Type.CALL_WITH_ATTRIBUTES)
_CALL_PARTS = (Type.PAIRS, Type.CALL, Type.SHARED_CALL, Type.FIRST_SHARED_CALL, *_WITH_ATTRIBUTES)
# S4 objects, NULL, the standing environments and the marks for a missing or unbound value.
_BARE = (25, 241, 242, 250, 251, 252, 253, 254)
_HAS_ATTRIBUTES, _HAS_TAG, _IS_LATIN_1, _IS_UTF_8 = 1 << 9, 1 << 10, 1 << 14, 1 << 15

Text = str | bytes | None
"""A string stays bytes unless it carries its own encoding. None is NA."""


class BrokenStream(ValueError):
    """Bytes that R cannot have written."""


@dataclass
class RObject:
    """`content` is an array, a list of texts or of objects, or of (tag, object) for pairs."""

    type: int
    content: Any = None
    attributes: dict[Text, "RObject"] = field(default_factory=dict)

    def attribute(self, name: str) -> Any:
        found = self.attributes.get(name)
        return [] if found is None or found.content is None else found.content


# A step yields the steps that it needs done: a long formula nests deeper than Python's calls may.
Step = Generator[Any, Any, Any]


def read_r_stream(content: bytes) -> tuple[RObject, str | None]:
    """The file's object, and the encoding that it declares for strings without their own."""
    stream = _Stream(content)
    version = stream.numbers("i4", 3)[0]
    declared = stream.string(stream.integer()).decode("latin-1") if version == 3 else None
    steps, result = [stream.item()], None
    while steps:
        try:
            steps.append(steps[-1].send(result))
            result = None
        except StopIteration as done:
            steps.pop()
            result = done.value
    assert result is not None
    return result, declared


class _Stream:
    def __init__(self, content: bytes) -> None:
        self.source = io.BytesIO(content)
        self.source.seek(5 * content.startswith(b"RD"))
        form = self.take(2)[:1]
        self.is_text, self.is_big_endian = form == b"A", form == b"X"
        self.referred: list[RObject] = []

    def take(self, count: int) -> bytes:
        if len(taken := self.source.read(count)) != count:
            raise BrokenStream
        return taken

    def line(self) -> bytes:
        if not (line := self.source.readline()).endswith(b"\n"):
            raise BrokenStream
        return line.rstrip()

    def integer(self) -> int:
        if self.is_text:
            return int(self.numbers("i4", 1)[0])
        return int.from_bytes(self.take(4), "big" if self.is_big_endian else "little", signed=True)

    def numbers(self, kind: str, count: int) -> np.ndarray:
        if not self.is_text:
            stored = np.dtype(kind).newbyteorder(">" if self.is_big_endian else "<")
            return np.frombuffer(self.take(stored.itemsize * count), stored).astype(kind)
        words = [self.line().decode("latin-1") for _ in range(count)]
        if kind == "i4":
            return np.array([NA_INTEGER if word == "NA" else int(word) for word in words], kind)
        words = ["nan" if word == "NA" else word for word in words]
        return np.array([float.fromhex(word) if "x" in word else float(word) for word in words])

    def string(self, length: int) -> bytes:
        if not self.is_text:
            return self.take(length)
        escaped = self.line().replace(rb"\\", rb"\134").replace(rb"\?", b"?")
        return codecs.decode(escaped, "unicode_escape").encode("latin-1")

    def text(self) -> Text:
        flags, length = self.integer(), self.integer()
        if length == -1:
            return None
        string = self.string(length)
        if flags & _IS_UTF_8 or string.isascii():
            return string.decode(errors="replace")
        # R itself reads what it marks as Latin-1 as Windows' wider code page.
        return string.decode("cp1252", "replace") if flags & _IS_LATIN_1 else string

    def texts(self) -> list[Text]:
        return [self.text() for _ in range(self.integer())]

    def items(self, count: int) -> Step:
        found = []
        for _ in range(count):
            found.append((yield self.item()))
        return found

    def item(self, flags: int | None = None) -> Step:
        flags = self.integer() if flags is None else flags
        found = RObject(flags & 255)
        if found.type == Type.REFERENCE:
            number = flags >> 8 or self.integer()
            if not 0 < number <= len(self.referred):
                raise BrokenStream
            return self.referred[number - 1]
        if found.type in _PAIRED:
            found.content = yield self.pairs(flags)
        elif found.type == Type.ALTERNATIVE:
            form, state, attributes = yield self.items(3)
            found = _written_out(form.content[0][1].content, state)
            found.attributes = dict(attributes.content or ())
        else:
            yield from self.fill(found)
            if flags & _HAS_ATTRIBUTES:
                found.attributes = dict((yield self.item()).content or ())
        return found

    def pairs(self, flags: int) -> Step:
        found = []
        while flags & 255 in _PAIRED:
            if flags & _HAS_ATTRIBUTES:
                yield self.item()
            tag = (yield self.item()).content if flags & _HAS_TAG else None
            found.append((tag, (yield self.item())))
            flags = self.integer()
        # Mostly NULL, but the state of a compact vector may end in a value.
        last = yield self.item(flags)
        return found if last.content is None else [*found, (None, last)]

    def fill(self, found: RObject) -> Step:
        match found.type:
            case Type.LOGICAL | Type.INTEGER:
                found.content = self.numbers("i4", self.integer())
            case Type.DOUBLE:
                found.content = self.numbers("f8", self.integer())
            case Type.TEXT:
                found.content = self.texts()
            case Type.LIST | Type.EXPRESSIONS:
                found.content = yield self.items(self.integer())
            case Type.SYMBOL:
                found.content = self.text()
                self.referred.append(found)
            case Type.COMPLEX:
                self.numbers("f8", 2 * self.integer())
            case Type.RAW if self.is_text:
                for _ in range(self.integer()):
                    self.line()
            case Type.RAW | Type.SPECIAL | Type.BUILTIN:
                self.string(self.integer())
            case Type.ENVIRONMENT:
                self.integer()
                self.referred.append(found)
                yield self.items(4)
            case Type.POINTER | Type.WEAK_REFERENCE:
                self.referred.append(found)
                yield self.items(2 * (found.type == Type.POINTER))
            case Type.PERSISTENT | Type.PACKAGE | Type.NAMESPACE:
                self.integer()
                self.texts()
                self.referred.append(found)
            case Type.BYTECODE:
                self.integer()
                yield self.bytecode()
            case other if other not in _BARE:
                raise BrokenStream

    def bytecode(self) -> Step:
        yield self.item()
        for _ in range(self.integer()):
            kind = self.integer()
            yield self.bytecode() if kind == Type.BYTECODE else self.compiled_call(kind)

    def compiled_call(self, kind: int) -> Step:
        if kind not in _CALL_PARTS:
            yield self.item()
        elif kind == Type.SHARED_CALL:
            self.integer()
        else:
            kind = self.numbers("i4", 2)[1] if kind == Type.FIRST_SHARED_CALL else kind
            yield self.items(2 if kind in _WITH_ATTRIBUTES else 1)
            yield self.compiled_call(self.integer())
            yield self.compiled_call(self.integer())


def _written_out(form: str, state: RObject) -> RObject:
    """A vector that R keeps in a compact form. A package's own form is left without content."""
    if form in ("compact_intseq", "compact_realseq"):
        count, start, step = state.content
        # 1:1e9 takes a few bytes here, and is no column: so it is not written out before its use.
        numbers = range(int(start), int(start + count * step), int(step))
        return RObject(Type.INTEGER if form == "compact_intseq" else Type.DOUBLE, numbers)
    # A deferred string is a vector of numbers that will be shown as text.
    if form.startswith("wrap_") or form == "deferred_string":
        inner = state.content[0][1] if state.type == Type.PAIRS else state.content[0]
        return RObject(inner.type, inner.content)
    return RObject(Type.ALTERNATIVE)
