# The parser of Python: tree-sitter and its grammar, from the packages that their makers publish.
# To build with no network, unpack them and name the folders in FETCHCONTENT_SOURCE_DIR_TREE_SITTER
# and FETCHCONTENT_SOURCE_DIR_TREE_SITTER_PYTHON.
include(FetchContent)
set(CUDA_LINT_NPM_REGISTRY "https://registry.npmjs.org" CACHE STRING "Where tree-sitter comes from")

# Their own builds need Node.js or Rust, so SOURCE_SUBDIR names a folder that has none.
FetchContent_Declare(tree_sitter SOURCE_SUBDIR none
  URL "${CUDA_LINT_NPM_REGISTRY}/tree-sitter/-/tree-sitter-0.25.1.tgz"
  URL_HASH SHA256=07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3)
FetchContent_Declare(tree_sitter_python SOURCE_SUBDIR none
  URL "${CUDA_LINT_NPM_REGISTRY}/tree-sitter-python/-/tree-sitter-python-0.25.0.tgz"
  URL_HASH SHA256=63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096)
FetchContent_MakeAvailable(tree_sitter tree_sitter_python)

set(tree_sitter_library "${tree_sitter_SOURCE_DIR}/vendor/tree-sitter/lib")
add_library(tree-sitter-python STATIC "${tree_sitter_library}/src/lib.c"
  "${tree_sitter_python_SOURCE_DIR}/src/parser.c" "${tree_sitter_python_SOURCE_DIR}/src/scanner.c")
target_include_directories(tree-sitter-python SYSTEM PUBLIC "${tree_sitter_library}/include"
  PRIVATE "${tree_sitter_library}/src")
target_compile_options(tree-sitter-python PRIVATE -O2 -w)
set_target_properties(tree-sitter-python PROPERTIES C_STANDARD 11 EXPORT_COMPILE_COMMANDS OFF)
