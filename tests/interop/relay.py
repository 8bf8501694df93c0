"""A TCP relay on loopback, which stands for the network between Playhead's processes and their back ends."""

import asyncio
import struct
import threading
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit

T = TypeVar("T")
CHUNK_BYTES = 1 << 16
# Up to the length of the client id, which follows it.
KAFKA_HEADER = struct.Struct(">ihhih")


@dataclass
class Route:
    back_end: str
    # Without one, each connection is Kafka's, and its client id names the process.
    process: str | None
    target_port: int = 0
    port: int = 0


@dataclass(eq=False)
class Connection:
    back_end: str
    process: str | None
    from_client: asyncio.StreamReader
    to_client: asyncio.StreamWriter
    to_server: asyncio.StreamWriter | None = None
    is_silent: bool = False

    def close(self) -> None:
        for writer in filter(None, (self.to_client, self.to_server)):
            writer.close()


# Sees each chunk before it is passed on, and whether it is of a request. A ConnectionError ends the connection.
Meddler = Callable[[Connection, bytes, bool], Awaitable[None]]


@dataclass
class Relay:
    _loop: asyncio.AbstractEventLoop
    _listeners: list[asyncio.Server] = field(default_factory=list)
    _connections: dict[Connection, asyncio.Task[None]] = field(default_factory=dict)
    _meddlers: dict[str, Meddler] = field(default_factory=dict)
    _cut_off: set[tuple[str, str]] = field(default_factory=set)
    _rejoined: asyncio.Event = field(default_factory=asyncio.Event)

    def open(self, route: Route) -> Route:
        listener = self._run(asyncio.start_server(partial(self._serve, route), "127.0.0.1", 0))
        self._listeners.append(listener)
        route.port = listener.sockets[0].getsockname()[1]
        return route

    def url_for(self, url: str, back_end: str, process: str) -> str:
        """Gives the process a way of its own to the back end at `url`."""
        target = urlsplit(url).port
        assert target
        return url.replace(f":{target}", f":{self.open(Route(back_end, process, target)).port}", 1)

    def silence(self, back_end: str) -> int:
        """No open connection passes a byte again, or is closed. New ones work. Gives the number that it struck."""

        async def strike() -> int:
            struck = [it for it in self._connections if it.back_end == back_end and not it.is_silent]
            for connection in struck:
                connection.is_silent = True
            return len(struck)

        return self._run(strike())

    @contextmanager
    def partition(self, processes: Collection[str], back_ends: Collection[str], drops: bool = False) -> Iterator[None]:
        """Holds all traffic between them. It then arrives late, or is dropped together with its connection."""

        async def rejoin() -> None:
            for connection, task in self._connections.items():
                if drops and self._is_cut_off(connection) and not connection.is_silent:
                    task.cancel()
            rejoined, self._rejoined, self._cut_off = self._rejoined, asyncio.Event(), set()
            rejoined.set()

        self._cut_off = {(process, back_end) for process in processes for back_end in back_ends}
        try:
            yield
        finally:
            self._run(rejoin())

    @contextmanager
    def meddling(self, back_end: str, meddler: Meddler) -> Iterator[None]:
        self._meddlers[back_end] = meddler
        try:
            yield
        finally:
            del self._meddlers[back_end]

    def close(self) -> None:
        async def close_all() -> None:
            for listener in self._listeners:
                listener.close()
            while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

        self._run(close_all())

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _serve(self, route: Route, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def forget(_: object) -> None:
            connection.close()
            del self._connections[connection]

        connection = Connection(route.back_end, route.process, reader, writer)
        self._connections[connection] = self._loop.create_task(self._carry(route, connection))
        self._connections[connection].add_done_callback(forget)

    async def _carry(self, route: Route, connection: Connection) -> None:
        pumps, opening = [], b""
        try:
            with suppress(OSError, asyncio.IncompleteReadError):
                if route.process is None:
                    opening = await connection.from_client.readexactly(KAFKA_HEADER.size)
                    client_id = await connection.from_client.readexactly(KAFKA_HEADER.unpack(opening)[-1])
                    connection.process, opening = client_id.decode(), opening + client_id
                await self._passage(connection)
                from_server, connection.to_server = await asyncio.open_connection("127.0.0.1", route.target_port)
                connection.to_server.write(opening)
                ways = [(connection.from_client, connection.to_server), (from_server, connection.to_client)]
                pumps = [asyncio.create_task(self._pump(connection, *way)) for way in ways]
                ended, _ = await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
                ended.pop().result()
            # The end of a connection is traffic too.
            await self._passage(connection)
        finally:
            for pump in pumps:
                pump.cancel()

    async def _pump(self, connection: Connection, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while chunk := await reader.read(CHUNK_BYTES):
                await self._passage(connection)
                if meddler := self._meddlers.get(connection.back_end):
                    await meddler(connection, chunk, writer is connection.to_server)
                    await self._passage(connection)
                writer.write(chunk)
                await writer.drain()

    async def _passage(self, connection: Connection) -> None:
        while connection.is_silent or self._is_cut_off(connection):
            await self._rejoined.wait()

    def _is_cut_off(self, connection: Connection) -> bool:
        return (connection.process, connection.back_end) in self._cut_off


@contextmanager
def relaying() -> Iterator[Relay]:
    loop = asyncio.new_event_loop()
    thread, relay = threading.Thread(target=loop.run_forever, daemon=True), Relay(loop)
    thread.start()
    try:
        yield relay
    finally:
        relay.close()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
