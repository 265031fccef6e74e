enable: [missing-restrict]
ignore: [low-occupancy]
severities:
  bank-conflict: error
min-severity: warning
min-impact: low
arch: sm_86
includes: [include]
defines: [SIDE=32]
excludes: [vendor/, "*_generated.cu"]
baseline: baseline.json
overrides:
  - paths: [tests/]
    select: [block-size]
