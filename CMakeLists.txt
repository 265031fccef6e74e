cmake_minimum_required(VERSION 3.24)
project(cuda-lint VERSION 0.1.0 LANGUAGES C CXX)

option(CUDA_LINT_WERROR "Treat compiler warnings as errors" OFF)
option(CUDA_LINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CUDA_LINT_TESTS "Build the tests" OFF)
set(CUDA_LINT_TOOLKIT "" CACHE PATH "A CUDA Toolkit to fall back on when none is found at run time")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The tests run with assertions on.
if(CUDA_LINT_TESTS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
else()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Clang.cmake)
include(cmake/TreeSitter.cmake)

find_program(CCACHE ccache)
if(CCACHE)
  # Without these, ccache passes over every file that uses the precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros "${CCACHE}")
endif()

add_library(cuda-lint-settings INTERFACE)
target_include_directories(cuda-lint-settings INTERFACE "${PROJECT_SOURCE_DIR}")
target_include_directories(cuda-lint-settings SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(cuda-lint-settings INTERFACE CUDA_LINT_VERSION="${PROJECT_VERSION}")
target_compile_options(cuda-lint-settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CUDA_LINT_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 20)
  target_compile_options(cuda-lint-settings INTERFACE "SHELL:-Xclang -fno-pch-timestamp"
    "--warning-suppression-mappings=${PROJECT_SOURCE_DIR}/cmake/warning-suppressions.txt")
endif()
# The cache is keyed by the build ID.
target_link_options(cuda-lint-settings INTERFACE -Wl,--build-id -Wl,--gc-sections)
if(CUDA_LINT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_compile_options(cuda-lint-settings INTERFACE ${sanitizers} -O1 -gline-tables-only)
  target_link_options(cuda-lint-settings INTERFACE ${sanitizers})
endif()
target_link_libraries(cuda-lint-settings INTERFACE Threads::Threads nlohmann_json::nlohmann_json)

include(cmake/Embed.cmake)
file(GLOB_RECURSE builtin_headers CONFIGURE_DEPENDS analyzer/frontend/headers/*)
file(GLOB rule_pages CONFIGURE_DEPENDS rules/*.md)
embed_files(BuiltinHeaders BASE "${PROJECT_SOURCE_DIR}/analyzer/frontend/headers" ${builtin_headers})
file(GLOB measured_cards CONFIGURE_DEPENDS analyzer/gpu/cards/*.json)
embed_files(MeasuredCards ${measured_cards})
embed_files(RulePages ${rule_pages})
embed_files(ReportStyle "${PROJECT_SOURCE_DIR}/analyzer/output/report.css")
file(GLOB sample_sources CONFIGURE_DEPENDS samples/*.cu samples/.cuda-lint.yaml runtime-checks/device/sample.cuh runtime-checks/device/*.h)
embed_files(SampleSources ${sample_sources})

# The hardware model and the writer of files need no LLVM, so that the harness can share them.
file(GLOB base_sources CONFIGURE_DEPENDS analyzer/gpu/*.cpp analyzer/io/*.cpp)
add_library(cuda-lint-base STATIC ${base_sources})
target_link_libraries(cuda-lint-base PUBLIC cuda-lint-settings)
add_subdirectory(runtime-checks)

# The folders that know nothing of Clang.
file(GLOB_RECURSE plain_sources CONFIGURE_DEPENDS analyzer/finding/*.cpp analyzer/ir/*.cpp
  analyzer/exec/*.cpp analyzer/nvcc/*.cpp analyzer/observe/*.cpp analyzer/study/*.cpp
  analyzer/replay/*.cpp analyzer/dependence/*.cpp analyzer/output/*.cpp)
add_library(cuda-lint-plain STATIC ${plain_sources})
target_link_libraries(cuda-lint-plain PUBLIC cuda-lint-base cuda-lint-clang)

file(GLOB analyzer_sources CONFIGURE_DEPENDS
  analyzer/frontend/*.cpp analyzer/python/*.cpp analyzer/lower/*.cpp analyzer/proof/*.cpp analyzer/rewrite/*.cpp
  analyzer/restructure/*.cpp analyzer/lint/*.cpp analyzer/fix/*.cpp analyzer/config/*.cpp analyzer/triage/*.cpp
  analyzer/driver/*.cpp analyzer/lsp/*.cpp rules/*.cpp)
add_library(cuda-lint-analyzer STATIC ${analyzer_sources})
target_precompile_headers(cuda-lint-analyzer PRIVATE cmake/Precompiled.h)
target_link_libraries(cuda-lint-analyzer PUBLIC cuda-lint-plain PRIVATE tree-sitter-python)
target_compile_definitions(cuda-lint-analyzer PRIVATE
  CUDA_LINT_BUILD_TOOLKIT="${CUDA_LINT_TOOLKIT}"
  CUDA_LINT_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
  CUDA_LINT_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

add_executable(cuda-lint cli/CommandLine.cpp cli/Init.cpp cli/Lint.cpp cli/Verify.cpp cli/main.cpp)
add_dependencies(cuda-lint cuda-lint-verify)
target_link_libraries(cuda-lint PRIVATE cuda-lint-analyzer CLI11::CLI11)

include(cmake/Package.cmake)

if(CUDA_LINT_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
