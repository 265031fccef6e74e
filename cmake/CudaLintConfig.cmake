# For find_package(CudaLint).
#
#   add_cuda_lint_target(NAME [PATHS path...] [OPTIONS option...])
#
# adds a target that lints the paths, or the whole project, with the flags of this build. It is not
# a part of `all`. Targets that are defined after find_package() get their flags exported.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_program(CUDA_LINT_PROGRAM cuda-lint HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

function(add_cuda_lint_target name)
  cmake_parse_arguments(PARSE_ARGV 1 lint "" "" "PATHS;OPTIONS")
  if(lint_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "add_cuda_lint_target: put PATHS or OPTIONS before ${lint_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT lint_PATHS)
    set(lint_PATHS "${PROJECT_SOURCE_DIR}")
  endif()
  add_custom_target(${name}
    COMMAND "${CUDA_LINT_PROGRAM}" -p "${CMAKE_BINARY_DIR}" ${lint_OPTIONS} ${lint_PATHS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
endfunction()
