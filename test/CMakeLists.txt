find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE cuda-lint-analyzer cuda-lint-harness GTest::gtest_main)
# The toolkit's occupancy calculator is a header, and the oracle for ours.
find_program(NVCC nvcc HINTS /usr/local/cuda/bin)
cmake_path(GET NVCC PARENT_PATH nvcc_folder)
find_path(TOOLKIT_HEADERS cuda_occupancy.h REQUIRED
  HINTS "${CUDA_LINT_TOOLKIT}" ENV CUDA_HOME ENV CUDA_PATH "${nvcc_folder}/.." /usr/local/cuda /opt/cuda
  PATH_SUFFIXES include "targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include" targets/sbsa-linux/include)
target_include_directories(unit-tests SYSTEM PRIVATE "${TOOLKIT_HEADERS}")
target_compile_definitions(unit-tests PRIVATE CUDA_LINT_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
gtest_discover_tests(unit-tests DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

set(llvm_tools "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_INSTALL_PREFIX}/libexec/llvm")
find_program(LIT lit HINTS ${llvm_tools} REQUIRED)
find_program(FILECHECK FileCheck HINTS ${llvm_tools} REQUIRED)
cmake_path(GET FILECHECK PARENT_PATH filecheck_dir)
set(lit "${LIT}" --succinct --verbose --no-progress-bar --show-unsupported
  "--param=build=${PROJECT_BINARY_DIR}" "--param=llvm=${LLVM_TOOLS_BINARY_DIR}"
  "--param=cmake=${CMAKE_COMMAND}" "--param=filecheck=${filecheck_dir}" "--param=toolkit=${CUDA_LINT_TOOLKIT}"
  "--param=toolkit-headers=${TOOLKIT_HEADERS}" "${CMAKE_CURRENT_SOURCE_DIR}/lit")
add_test(NAME lit COMMAND ${lit} --filter-out integration/wheel)

# The wheel is a second build of everything, so its tests can be run, or left out, by themselves.
add_test(NAME wheel-build COMMAND "${PROJECT_SOURCE_DIR}/scripts/wheel" "${PROJECT_BINARY_DIR}/packages")
add_test(NAME wheel COMMAND ${lit} --filter integration/wheel)
set_tests_properties(wheel-build PROPERTIES FIXTURES_SETUP wheel SKIP_RETURN_CODE 3)
set_tests_properties(wheel PROPERTIES FIXTURES_REQUIRED wheel)

add_test(NAME vscode WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/editors/vscode"
  COMMAND npm run package -- --out "${CMAKE_CURRENT_BINARY_DIR}/cuda-lint.vsix")
add_test(NAME vscode-activation WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/editors/vscode" COMMAND npm test)

# It is always compiled, so that it stays in step, and is linked only where it can do its work.
add_library(fuzz-target OBJECT fuzz/Parsers.cpp)
target_link_libraries(fuzz-target PUBLIC cuda-lint-analyzer)
if(CUDA_LINT_SANITIZE)
  add_executable(fuzz-parsers)
  target_link_libraries(fuzz-parsers PRIVATE fuzz-target -fsanitize=fuzzer)
  # The whole target, since its files must agree with their precompiled header.
  target_compile_options(cuda-lint-analyzer PRIVATE -fsanitize=fuzzer-no-link
    -fno-sanitize-coverage=trace-cmp,stack-depth)
endif()
