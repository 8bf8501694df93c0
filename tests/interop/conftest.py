from collections.abc import Iterator
from pathlib import Path

import grpc
import pytest

from grpc_client import generate_stubs
from server import WITH_WEBHOOKS, Server, serve
from shop import Shop, store_shop


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--faults", type=int, default=0, help="faults in the fault test (default: one of each kind)")
    parser.addoption("--fault-seed", type=int, default=1, help="decides the faults and the recordings")
    parser.addoption("--brokers", type=int, default=1, choices=[1, 3], help="Kafka brokers in the fault test")
    parser.addoption("--fault-part-size", type=int, default=25, help="faults on each deployment of the fault test")
    parser.addoption("--fault-progress", type=Path, help="notes the parts that have passed, which a rerun skips")


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with serve(tmp_path_factory.mktemp("server"), WITH_WEBHOOKS) as running:
        yield running


@pytest.fixture(scope="module")
def channel(server: Server, tmp_path_factory: pytest.TempPathFactory) -> Iterator[grpc.Channel]:
    stubs = tmp_path_factory.mktemp("stubs")
    generate_stubs(stubs)
    address = server.url.removeprefix("http://")
    with pytest.MonkeyPatch.context() as patch, grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as it:
        patch.syspath_prepend(stubs)
        yield it


@pytest.fixture(scope="module")
def shop(server: Server) -> Shop:
    return store_shop(server)
