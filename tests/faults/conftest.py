import pytest

from harness import Proxy
from stores import Store


@pytest.fixture
def store(request, host):
    if request.param == "local":
        return Store(host, "local")
    server = request.getfixturevalue(f"{request.param}_server")
    if not server.process:
        server.start()
    if request.param == "redis":
        server.call("FLUSHALL")
    else:
        server.sql("DROP SCHEMA IF EXISTS sleet CASCADE")
    return Store(host, request.param, server)


@pytest.fixture
def proxy(store):
    with Proxy(store.server.port) as proxy:
        yield proxy
