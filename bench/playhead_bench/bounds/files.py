"""Files to import. Each maker takes the size of the content in bytes."""

import gzip
import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

from playhead_bench import MIB, Json
from playhead_bench.synthetic import generated

Maker = Callable[[int], bytes]

START_MS = 1_796_119_200_000
CONTEXT = b'{"version":8,"type":"context-options","wallTime":%d,"monotonicTime":0}\n' % START_MS
REQUEST = b'{"startedDateTime":"2026-12-01T10:00:00Z","request":{"method":"GET","url":"https://a.test/"}'


def ordinary(folder: Path | None) -> dict[str, Maker]:
    """From the recordings and HAR files below the folder, one after another and again."""
    paths = sorted(folder.rglob("*")) if folder else []
    recordings = [it for it in (_read(path) for path in paths if ".json" in path.suffixes) if "events" in it]
    recordings = recordings or list(islice(generated.recordings(Random(1)), 20))
    replay = [event["data"] for it in recordings for event in it["events"] if event["type"] == "replay"]
    entries = [entry for path in paths if ".har" in path.suffixes for entry in _read(path)["log"]["entries"]]

    def rrweb(size: int) -> bytes:
        events = (_text({**event, "timestamp": START_MS + number}) for number, event in enumerate(cycle(replay)))
        return b'{"events":[%s]}' % _up_to(size, events)

    def har(size: int) -> bytes:
        dated = [_text({**entry, "startedDateTime": "2026-12-01T10:00:00Z"}) for entry in entries]
        return b'{"log":{"version":"1.2","entries":[%s]}}' % _up_to(size, cycle(dated))

    return {"rrweb events": rrweb, **({"a HAR file": har} if entries else {})}


def hostile() -> dict[str, Maker]:
    """Each is small once it is packed."""

    def events(data: Iterable[bytes]) -> Maker:
        all_events = (b'{"type":3,"timestamp":%d,"data":%s}' % (START_MS, it) for it in data)
        return lambda size: _packed(b"[%s]" % _up_to(size, all_events))

    def bodies(text: bytes) -> Maker:
        entry = REQUEST + b',"response":{"status":200,"content":{"mimeType":"application/json","text":"%s"}}}' % text
        return lambda size: _packed(b'{"log":{"entries":[%s]}}' % _up_to(size, cycle([entry])))

    call = b'{"type":"before","callId":"%d","startTime":1,"class":"Frame","method":"click"}\n'
    return {
        "a HAR entry of zeros": lambda size: _packed(b'{"log":{"entries":[{"a":[%s0]}]}}' % (b"0," * (size // 2))),
        "empty HAR entries": lambda size: _packed(b'{"log":{"entries":[%s]}}' % _up_to(size, cycle([REQUEST + b"}"]))),
        "bodies of zeros": bodies(b"[%s0]" % (b"0," * (900 * 1024))),
        "a trace of calls": lambda size: _zipped(CONTEXT + _up_to(2 * size, (call % it for it in count()), b"")),
        "events of short strings": events(cycle([b"[%s0]" % (b'"a",' * (MIB // 4))])),
        "events of new elements": events(_elements()),
        "events of different addresses": events(_addresses()),
    }


def _elements() -> Iterator[bytes]:
    node = b'{"parentId":1,"node":{"type":2,"id":%d,"tagName":"b"}}'
    for first in count(2, 1000):
        yield b'{"source":0,"adds":[%s]}' % b",".join(node % it for it in range(first, first + 1000))


def _addresses() -> Iterator[bytes]:
    for first in count(0, 1000):
        yield b'{"note":"%s"}' % b" ".join(b"a%d@post.example" % it for it in range(first, first + 1000))


def _up_to(size: int, parts: Iterable[bytes], separator: bytes = b",") -> bytes:
    taken = []
    for part in parts:
        size -= len(part) + len(separator)
        if size < 0:
            break
        taken.append(part)
    return separator.join(taken)


def _read(path: Path) -> Json:
    content: Json = json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
    return content


def _text(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _packed(content: bytes) -> bytes:
    return gzip.compress(content, 1)


def _zipped(log: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("trace.trace", log)
    return file.getvalue()
