"""The smallest images and videos that the server accepts."""

import random
import struct
import zlib

WIDTH, HEIGHT = 32, 20


def png(shade: int) -> bytes:
    """One grey. It has no metadata, so the server has nothing to remove from it."""
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
    rows = (b"\0" + bytes([shade]) * 3 * WIDTH) * HEIGHT
    return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(rows)) + _chunk(b"IEND", b"")


def webm(frame_bytes: int) -> bytes:
    """Sound in structure only: its one frame is noise, which neither plays nor compresses."""
    header = _element("1a45dfa3", _element("4282", b"webm"))
    size = _element("b0", bytes([WIDTH])) + _element("ba", bytes([HEIGHT]))
    tracks = _element("1654ae6b", _element("ae", _element("e0", size)))
    cluster = _element("1f43b675", _element("a3", random.Random(frame_bytes).randbytes(frame_bytes)))
    return header + _element("18538067", tracks + cluster)


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def _element(hex_id: str, content: bytes) -> bytes:
    return bytes.fromhex(hex_id) + b"\x01" + len(content).to_bytes(7, "big") + content
