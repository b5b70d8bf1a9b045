"""The three-shard example."""

import re
import subprocess

from harness import BUILD, SOURCE


def test_three_shards_repeat_no_key_and_share_slow_rows_evenly():
    printed = subprocess.check_output([SOURCE / "examples/shards.sh", BUILD], text=True)
    assert "60900 keys on 3 shards, 0 repeats" in printed
    orders = [int(count) for count in re.findall(r"shard \d: (\d+) orders", printed)]
    assert len(orders) == 3 and sum(orders) == 900
    assert all(abs(count - 300) < 80 for count in orders)  # the standard deviation is 14
