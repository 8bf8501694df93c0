"""Deals the scripts out to tabs and sessions, and gives each segment its body."""

import struct
import zlib
from dataclasses import dataclass

from . import PAGE_URL
from .scripts import EPOCH_MS, Script

# Of so many tabs, the first two are one session.
TABS_PER_PAIR = 10
# A visitor who is signed in is named in this segment.
IDENTIFYING_INDEX = 2
GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"


@dataclass(frozen=True)
class Visit:
    """All that one tab sends."""

    session: int
    tab: int
    script: Script
    segments: int

    def body(self, index: int) -> tuple[bytes, int]:
        """Also gives the size of its JSON. Gzip's members may be joined, so only the ids are written now."""
        opening = f'{{"sessionId":"visit-{self.session}","tabId":"tab-{self.tab}","index":{index},'
        opening += f'"url":"{PAGE_URL}","sentAt":{EPOCH_MS},'
        if index == IDENTIFYING_INDEX and self.script.is_signed_in:
            opening += f'"subjectId":"customer-{self.session}",'
        if index == self.segments - 1:
            opening += '"final":true,'
        ending = self.script.endings[index]
        return _stored_member(opening.encode()) + ending.compressed, len(opening) + ending.plain_bytes


def deal(scripts: list[Script], segments_of_tabs: list[int]) -> list[Visit]:
    return [
        Visit(tab - 1 if tab % TABS_PER_PAIR == 1 else tab, tab, scripts[tab % len(scripts)], segments)
        for tab, segments in enumerate(segments_of_tabs)
    ]


def _stored_member(plain: bytes) -> bytes:
    """One block that is not compressed. Setting up a compressor would cost more than all the rest of a request."""
    block = struct.pack("<BHH", 1, len(plain), len(plain) ^ 0xFFFF) + plain
    return GZIP_HEADER + block + struct.pack("<II", zlib.crc32(plain), len(plain))
