# shellcheck shell=bash
# Writes the examples of a rule's page, which comes on standard input, to 1.cu and 2.cu.
extract_examples() {
  rm -f 1.cu 2.cu
  awk '/^```$/ { file = "" } file { print > file } /^```cuda$/ { file = ++n ".cu" }'
}

# check_page RULE [OPTION...]: the rule reports the first example, and none reports the second.
check_page() {
  local rule=$1
  shift
  cuda-lint explain "$rule" | extract_examples
  grep -F "[$rule]" <(cuda-lint --min-impact low --enable "$rule" "$@" 1.cu) &&
    cuda-lint --enable "$rule" --min-severity note --fail-on-partial "$@" 2.cu | grep 'No findings'
}

# run_example NVCC FILE: prints how a program fails, or "passes".
run_example() {
  local tool
  "$1" -arch=native -o example "$2" >log 2>&1 || { echo "does not compile" && return; }
  timeout 20 ./example >log 2>&1 || { echo "exits with $?" && return; }
  for tool in memcheck racecheck synccheck; do
    [[ $tool == memcheck ]] || grep -q '__shared__\|__sync' "$2" || continue
    timeout 60 "$(dirname "$1")/compute-sanitizer" --tool "$tool" --report-api-errors no \
      --error-exitcode 1 ./example >log 2>&1 || { echo "is reported by $tool" && return; }
  done
  echo passes
}

# run_faults NVCC RULES_FOLDER: each wrong example fails on a GPU, and each right one passes.
run_faults() {
  local page wrong right status=0
  for page in "$2"/*.md; do
    grep -q '^## Wrong' "$page" || continue
    extract_examples <"$page"
    grep -q 'int main' 1.cu || continue
    wrong=$(run_example "$1" 1.cu)
    right=$(run_example "$1" 2.cu)
    echo "$(basename "$page" .md): the wrong one $wrong, the right one $right"
    [[ $wrong != passes && $right == passes ]] || status=1
  done
  return $status
}
