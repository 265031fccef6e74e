# The rules that some samples need. `verify --samples` runs ptxas for those that enable its rule.
overrides:
  - paths: filter_bank.cu
    enable: missing-restrict
  - paths: tight_bounds.cu
    enable: register-spill
