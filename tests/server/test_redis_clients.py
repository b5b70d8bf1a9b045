"""Real clients with their default settings, with and without a token."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
import redis

from harness import CEILING_S, assert_rising
from wire import numbers

HERE = Path(__file__).parent
HUGE = 2**62 + 1  # a double holds only every 1,024th number from here on


@pytest.fixture(params=["", "s3cret"], ids=["open", "token"])
def token(request):
    return request.param


@pytest.fixture
def served(serve, token):
    return serve(env={"SLEET_TOKEN": token})


def run(server, *command, **options):
    done = subprocess.run(list(map(str, command)), env=server.env, capture_output=True, text=True,
                          timeout=CEILING_S, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


def redis_cli(server, token, *arguments, **options):
    login = ["-a", token, "--no-auth-warning"] if token else []
    return run(server, "redis-cli", "-p", server.resp_port, *login, *arguments, **options)


def test_redis_cli_takes_ids_on_both_versions_and_from_a_pipe(served, token):
    lines = (redis_cli(served, token, "GET", "default")
             + redis_cli(served, token, "-3", "SLEET.NEXT", "default", 3)
             + redis_cli(served, token, input="GET default\nSLEET.NEXT\n")).split()
    assert len(lines) == 6
    assert_rising(numbers(lines))
    assert "errors: 0, replies: 99" in redis_cli(served, token, "--pipe", input="SLEET.NEXT\n" * 99)


def test_redis_cli_works_at_a_terminal(served, token):
    keyboard, terminal = pty.openpty()
    served.env["TERM"] = "dumb"
    os.write(keyboard, b"ECHO typed\nquit\n")
    assert "typed" in redis_cli(served, token, stdin=terminal)
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("options", [[], ["-P", 16]], ids=["plain", "pipelined"])
def test_redis_benchmark_runs_with_no_warning(served, token, options):
    login = ["-a", token] if token else []
    run(served, "redis-benchmark", "-p", served.resp_port, *login, "-n", 1600, *options, "-q",
        "GET", "default")
    assert served.metric('sleet_ids_issued_total{generator="default"}') >= 1600


def test_redis_py_takes_ids_singly_and_in_both_kinds_of_pipeline(served, token):
    with redis.Redis("127.0.0.1", served.resp_port, password=token, client_name="app") as client:
        ids = [client.get("default"), *client.execute_command("SLEET.NEXT", "default", 2)]
        for transaction in True, False:
            pipeline = client.pipeline(transaction)
            for _ in range(3000):
                pipeline.get("default")
            ids += pipeline.execute()
        assert len(ids) == 6003
        assert_rising(numbers(ids))
        assert client.ping() and client.info()["loading"] == 0 and "get" in client.command()
        with pytest.raises(redis.ResponseError, match="use GET"):
            client.incr("default")


def test_javascript_keeps_every_digit_from_fetch_ioredis_and_node_redis(served, token):
    assert (HERE / "node_modules").is_dir(), "run: npm ci --prefix tests/server"
    served.create("huge", f"--kind sequence --start {HUGE}")
    results = json.loads(
        run(served, "node", HERE / "clients.mjs", served.port, served.resp_port, token))
    ids = [text for result in results for text in result["ids"]]
    assert ids == [str(HUGE + i) for i in range(101 + 58 + 56 + 56)]
    assert all("use GET" in result["incr"] for result in results[1:])
