# shellcheck shell=bash
# Sourced by the other scripts: finds or installs what a build needs, and builds.
# All that it prints goes to standard error, so that cuda-lint's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build="$root/build"
conda_prefix="$root/.toolchain"
apt_llvm=/usr/lib/llvm-22

# What each purpose needs besides the build. Linting and sanitizing need the tests' too.
apt_build=(cmake ninja-build ccache clang-22 lld-22 libclang-22-dev llvm-22-dev
  zlib1g-dev libzstd-dev nlohmann-json3-dev libcli11-dev)
apt_package=(dpkg-dev file)
apt_sanitize=(libclang-rt-22-dev)
apt_test=(llvm-22-tools libgtest-dev python3 python3-jsonschema make git pre-commit neovim chromium
  "${apt_package[@]}")
apt_lint=(clang-format-22 clang-tidy-22 shellcheck flake8 mypy lua-check)
conda_build=(cmake ninja ccache 'clangxx=22.1' 'clangdev=22.1' 'llvmdev=22.1' 'lld=22.1'
  zlib zstd nlohmann_json cli11)
conda_test=('lit=22.1' 'llvm-tools=22.1' gtest python jsonschema make git pre-commit nvim)
conda_sanitize=('compiler-rt=22.1')
conda_lint=('clang-tools=22.1' shellcheck flake8 mypy)
conda_cuda=('cuda-nvcc=13.0' 'cuda-cudart-dev=13.0' 'cuda-cccl=13.0')

say() { printf 'cuda-lint: %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 2
}

as_root() {
  if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi
}

find_conda() {
  command -v micromamba || command -v mamba || command -v conda
}

has_toolkit() {
  local folder
  for folder in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda /opt/cuda /usr; do
    [[ -n $folder && -f $folder/include/cuda_runtime.h ]] && return
  done
  command -v nvcc >/dev/null
}

apt_offers_llvm() {
  apt-cache show libclang-22-dev 2>/dev/null | grep '^Package:' >/dev/null
}

# Fails if apt cannot supply the packages.
install_with_apt() {
  command -v apt-get >/dev/null || return 1
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  [[ $(id -u) == 0 ]] || command -v sudo >/dev/null || return 1
  say "updating apt's package lists"
  as_root apt-get update -qq >&2 || true
  apt_offers_llvm || return 1
  say "installing with apt: ${missing[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Fails if there is no conda of any kind.
install_with_conda() {
  local package conda verb=install missing=()
  for package in "$@"; do
    compgen -G "$conda_prefix/conda-meta/${package%%=*}-[0-9]*.json" >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  conda=$(find_conda) || return 1
  [[ -d $conda_prefix/conda-meta ]] || verb=create
  say "installing from conda-forge into $conda_prefix: ${missing[*]}"
  "$conda" "$verb" --yes --quiet --prefix "$conda_prefix" --override-channels \
    --channel conda-forge "${missing[@]}" >&2 || die "the installation from conda-forge failed"
}

# What the VS Code extension is built with.
install_with_npm() {
  local folder=$root/editors/vscode
  if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
    install_with_conda nodejs || die "the tests need Node.js 20 or later, with npm"
    export PATH="$conda_prefix/bin:$PATH"
  fi
  [[ $folder/package-lock.json -nt $folder/node_modules/.package-lock.json ]] || return 0
  say "installing with npm into $folder"
  (cd "$folder" && npm ci --silent --no-audit --no-fund >&2) || die "the installation with npm failed"
}

# prepare build|package|test|lint|sanitize
# Puts LLVM 22 first on the PATH. CUDA_LINT_TOOLCHAIN=apt or conda rules the other source out.
prepare() {
  local source=${CUDA_LINT_TOOLCHAIN:-} apt=("${apt_build[@]}") conda=("${conda_build[@]}")
  local tests=
  [[ $1 == build || $1 == package ]] || tests=yes
  [[ $1 != package ]] || apt+=("${apt_package[@]}")
  if [[ $1 == sanitize ]]; then
    apt+=("${apt_sanitize[@]}")
    conda+=("${conda_sanitize[@]}")
  fi
  if [[ -n $tests ]]; then
    apt+=("${apt_test[@]}")
    conda+=("${conda_test[@]}")
  fi
  if [[ $1 == lint ]]; then
    apt+=("${apt_lint[@]}")
    conda+=("${conda_lint[@]}")
  fi
  [[ -z $source && -d $conda_prefix/include/clang ]] && source=conda

  if [[ $source != conda ]] && install_with_apt "${apt[@]}"; then
    llvm=$apt_llvm
  elif [[ $source != apt ]] && install_with_conda "${conda[@]}"; then
    llvm=$conda_prefix
    PATH="$conda_prefix/libexec/llvm:$PATH"
  else
    die "LLVM 22 is needed. Either add https://apt.llvm.org and install: ${apt[*]};" \
      "or install micromamba, mamba or conda, and run this again"
  fi
  export PATH="$llvm/bin:$PATH"

  toolkit=
  if [[ -n $tests ]] && ! has_toolkit; then
    install_with_conda "${conda_cuda[@]}" ||
      die "the tests need a CUDA Toolkit. Install one from https://developer.nvidia.com/cuda-downloads;" \
        "or install micromamba, mamba or conda, and run this again"
  fi
  [[ ! -x $conda_prefix/bin/nvcc ]] || toolkit=$conda_prefix
  [[ -z $tests ]] || install_with_npm
}

# compile TARGET [CMAKE_OPTION...]
compile() {
  local target=$1 output
  shift
  local options=(-DCMAKE_C_COMPILER="$llvm/bin/clang" -DCMAKE_CXX_COMPILER="$llvm/bin/clang++"
    -DCMAKE_PREFIX_PATH="$llvm" -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
    -DCUDA_LINT_TOOLKIT="$toolkit" "$@")
  # A build that was set up with more options, for the tests, serves as it is.
  if [[ $(cat "$build/options" 2>/dev/null) != "${options[*]}"* ]]; then
    say "building in $build"
    output=$(cmake --fresh -S "$root" -B "$build" -G Ninja "${options[@]}" 2>&1) || die "$output"
    printf '%s' "${options[*]}" >"$build/options"
  fi
  cmake --build "$build" --target "$target" |
    { grep --line-buffered -v '^ninja: no work\|Re-checking glob' >&2 || true; } ||
    die "the build failed"
}
