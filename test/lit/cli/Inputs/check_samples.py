"""Holds the report of the samples against their kernels' names.

Standard input has a line with the rules that need two samples, and one with those that need one.
"""

import json
import sys
from collections import defaultdict

with open(sys.argv[1], encoding="utf-8") as file:
    report = json.load(file)

flagged = defaultdict(set)
for finding in report["findings"]:
    if any(kernel.endswith("_control") for kernel in finding["kernels"]):
        assert finding["impact"] == "low", finding
    else:
        assert all(kernel.endswith("_slow") for kernel in finding["kernels"]), finding
        flagged[finding["rule"]].add(finding["file"])

# Only ptxas sees what is wrong with one of them.
slow = {kernel["file"] for kernel in report["kernels"] if kernel["name"].endswith("_slow")}
assert slow - set().union(*flagged.values()) == {"samples/tight_bounds.cu"} and len(slow) >= 15
assert sum(kernel["name"].endswith("_control") for kernel in report["kernels"]) >= 3
for count, rules in zip((2, 1), sys.stdin):
    for rule in rules.split():
        assert len(flagged[rule]) >= count, rule
