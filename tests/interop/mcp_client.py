"""The official MCP client over either transport, behind blocking calls."""

import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, Tool

from samples import Json
from server import BINARY, DEADLINE_SECONDS

MATERIALIZE = "feedbacks_recording_materialize"
UNTRUSTED = "untrusted_recorded_evidence"


@dataclass(frozen=True)
class Agent:
    portal: BlockingPortal
    client: Client

    def tools(self) -> dict[str, Tool]:
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool: str, **arguments: Any) -> CallToolResult:
        return self.portal.call(self.client.call_tool, tool, arguments)

    def read(self, tool: str, **arguments: Any) -> Json:
        """Gives the result of a call that must succeed, and whose text must equal its structured content."""
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool: str, **arguments: Any) -> Json:
        """Gives the error of a call that must fail, and must say so alike as its only text and in `_meta`."""
        result = self.call(tool, **arguments)
        assert result.is_error, result.content
        (text,) = result.content
        assert json.loads(text.text) == {"error": result.meta["error"]}
        return result.meta["error"]


def over_http(url: str, key: str, profile: str | None = None, mode: str = "auto") -> AbstractContextManager[Agent]:
    @asynccontextmanager
    async def connect() -> AsyncIterator[Client]:
        address = f"{url}/mcp?profile={profile}" if profile else f"{url}/mcp"
        headers = {"Authorization": f"Bearer {key}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=DEADLINE_SECONDS, trust_env=False) as http,
            _client(streamable_http_client(address, http_client=http), mode) as client,
        ):
            yield client

    return _blocking(connect())


def over_stdio(url: str, key: str, profile: str | None = None, mode: str = "auto") -> AbstractContextManager[Agent]:
    options = ["--profile", profile] if profile else []
    return launch({"PLAYHEAD_URL": url, "PLAYHEAD_KEY": key}, *options, mode=mode)


def launch(environment: Mapping[str, str], *options: str, mode: str = "auto") -> AbstractContextManager[Agent]:
    command = StdioServerParameters(command=str(BINARY), args=["mcp", *options], env=dict(environment))
    return _blocking(_client(command, mode))


def _client(transport: Any, mode: str) -> Client:
    return Client(transport, mode=mode, read_timeout_seconds=DEADLINE_SECONDS)


@contextmanager
def _blocking(connection: AbstractAsyncContextManager[Client]) -> Iterator[Agent]:
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection) as client:
        yield Agent(portal, client)
