# shellcheck shell=bash
# Sourced. Enters a new home outside the checkout, with no network for pip and uv, and takes the
# build off the PATH.
outside=$(mktemp -d) || exit
trap 'rm -rf "$outside"' EXIT
cd "$outside" || exit
unset XDG_CACHE_HOME
export HOME=$outside PATH=${PATH#*:} PIP_NO_INDEX=1 UV_OFFLINE=1 UV_NO_CONFIG=1
