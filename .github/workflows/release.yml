# Builds the tarball, the .deb and the wheel for a tag, and attaches them to a draft release.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    runs-on: ubuntu-latest
    # The tarball and the .deb need the libraries of the system that builds them, so it is an old one.
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build the packages
        run: CUDA_LINT_TOOLCHAIN=apt scripts/package
      - name: Try the wheel, and compare its version with the tag
        run: |
          build-wheel/toolchain/bin/python -m venv /tmp/trial
          /tmp/trial/bin/pip install build/packages/*.whl
          grep bank-conflict <(/tmp/trial/bin/cuda-lint samples/transpose.cu)
          test "$(/tmp/trial/bin/cuda-lint --version)" = "cuda-lint ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/packages/*.tar.gz
            build/packages/*.deb
            build/packages/*.whl
  attach:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz *.deb *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
