embed_files(ProbeHeaders
  "${CMAKE_CURRENT_SOURCE_DIR}/device/probe_buffers.cuh"
  "${CMAKE_CURRENT_SOURCE_DIR}/device/probe_counts.cuh"
  "${CMAKE_CURRENT_SOURCE_DIR}/device/probe_launches.cuh")

add_library(cuda-lint-harness STATIC
  Buffers.cpp Build.cpp Bundle.cpp Files.cpp Machine.cpp Outputs.cpp Process.cpp Results.cpp
  Session.cpp Verdicts.cpp)
target_link_libraries(cuda-lint-harness PUBLIC cuda-lint-base ${CMAKE_DL_LIBS})

# It needs only the C library at run time, so that it can be copied to a GPU node.
add_executable(cuda-lint-verify main.cpp)
target_link_libraries(cuda-lint-verify PRIVATE cuda-lint-harness CLI11::CLI11)
target_link_options(cuda-lint-verify PRIVATE -static-libstdc++ -static-libgcc)
