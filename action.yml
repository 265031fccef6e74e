name: cuda-lint
description: Finds what makes CUDA kernels slow or wrong, with no GPU, and annotates the lines.
inputs:
  paths:
    description: Files or folders, one on each line.
    default: .
  options:
    description: More options, separated by spaces.
    default: ""
  sarif-file:
    description: If set, SARIF is written there in place of the annotations.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        LINT_PATHS: ${{ inputs.paths }}
        LINT_OPTIONS: ${{ inputs.options }}
        LINT_SARIF: ${{ inputs.sarif-file }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
