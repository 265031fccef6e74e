"""Holds the report of the samples against their kernels' names. The rules come on stdin."""

import json
import sys
from collections import defaultdict

with open(sys.argv[1], encoding="utf-8") as file:
    report = json.load(file)

flagged = defaultdict(set)
for finding in report["findings"]:
    for kernel in finding["kernels"]:
        if kernel.endswith("_control"):
            assert finding["impact"] == "low", finding
        else:
            assert kernel.endswith("_slow") and finding["severity"] == "warning", finding
            flagged[finding["rule"]].add((finding["file"], kernel))

slow = {(k["file"], k["name"]) for k in report["kernels"] if k["name"].endswith("_slow")}
assert slow == set().union(*flagged.values()) and len(slow) >= 15
assert sum(k["name"].endswith("_control") for k in report["kernels"]) >= 3
for rule in sys.stdin.read().split():
    assert len(flagged[rule]) >= 2, rule
