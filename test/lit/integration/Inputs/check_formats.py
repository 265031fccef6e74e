"""Holds the SARIF and the GitLab report of formats.test against what their readers need."""

import json
import sys
from pathlib import Path
from urllib.parse import unquote

top = Path(sys.argv[1])
issues = json.loads((top / "gitlab.json").read_text())
assert [(i["check_name"], i["severity"], i["location"]["lines"]["begin"]) for i in issues] == [
    ("block-size", "minor", 1), ("bank-conflict", "major", 5), ("failed", "major", 1)], issues
assert all((top / i["location"]["path"]).is_file() and i["description"] for i in issues)
assert len({i["fingerprint"] for i in issues}) == 3

sarif = json.loads((top / "sarif.json").read_text())
(run,) = sarif["runs"]
assert sarif["version"] == "2.1.0" and not run["invocations"][0]["executionSuccessful"]
result = run["results"][1]
rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
assert rule["id"] == result["ruleId"] == "bank-conflict" and "## " in rule["help"]["markdown"]
assert result["partialFingerprints"] == {"cudaLint/v1": issues[1]["fingerprint"]}

(change,) = result["fixes"][0]["artifactChanges"]
assert change["artifactLocation"]["uri"] == "src/z%2C%2050%25%3A%20b.cu"
(replacement,) = change["replacements"]
region = replacement["deletedRegion"]
source = (top / unquote(change["artifactLocation"]["uri"])).read_text(encoding="utf-8")
line = source.split("\n")[region["startLine"] - 1]
fixed = (line[:region["startColumn"] - 1] + replacement["insertedContent"]["text"]
         + line[region["endColumn"] - 1:])
assert "tile[32][33];" in fixed.replace("32 + 1", "33"), fixed
