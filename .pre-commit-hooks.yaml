- id: cuda-lint
  name: cuda-lint
  description: Fails on CUDA findings of medium or high impact.
  language: script
  entry: scripts/hook --includers --min-impact medium
  files: \.(cu|cuh|h|hh|hpp|hxx|inl|py|ipynb)$
  require_serial: true
- id: cuda-lint-fix
  name: cuda-lint --fix
  description: Applies the safe fixes for those findings, and fails on the rest.
  language: script
  entry: scripts/hook --includers --min-impact medium --fix
  files: \.(cu|cuh|h|hh|hpp|hxx|inl|py|ipynb)$
  require_serial: true
