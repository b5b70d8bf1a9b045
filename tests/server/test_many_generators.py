"""A server with as many named generators as it may have."""

from wire import Resp


def test_named_generators_past_the_limit_are_refused_and_the_rest_served(serve, host):
    server = serve()
    creator = host.actor()
    for i in range(1025):
        creator.create(f"n{i}", kind="sequence", store=server.store)
    with Resp(server) as resp:
        replies = resp.send(b"".join(b"GET n%d\n" % i for i in range(1025))).read_many(1025)
        assert replies[:1024] == ["1"] * 1024 and "1024 named generators" in replies[-1].text
        assert resp.call("GET", "n0") == "2"
