"""Loopback ports that no other test will take, even while their server is down."""

import random
import socket

# Below the kernel's ephemeral range, so that no outgoing connection lands on one.
_PORTS = range(20000, 32000)
_claims: list[socket.socket] = []


def free_port() -> int:
    """A port that is this process's until it exits."""
    for port in random.SystemRandom().sample(_PORTS, 200):
        claim = socket.socket(socket.AF_UNIX)
        try:
            # An abstract socket is a lock that every user sees and that leaves no file behind.
            claim.bind(f"\0sleet-test-port-{port}")
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
            continue
        _claims.append(claim)
        return port
    raise OSError("no free loopback port")
