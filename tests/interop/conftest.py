from collections.abc import Iterator

import grpc
import pytest

from grpc_client import generate_stubs
from server import Server, serve


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with serve(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def channel(server: Server, tmp_path_factory: pytest.TempPathFactory) -> Iterator[grpc.Channel]:
    stubs = tmp_path_factory.mktemp("stubs")
    generate_stubs(stubs)
    address = server.url.removeprefix("http://")
    with pytest.MonkeyPatch.context() as patch, grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as it:
        patch.syspath_prepend(stubs)
        yield it
