file(REAL_PATH "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include" resource_headers)
if(SKBUILD)
  include(cmake/Wheel.cmake)
  return()
endif()

# What `cmake --install` and CPack put together. The tree can be moved: the program looks for
# Clang's headers in ../lib/cuda-lint from itself.
install(TARGETS cuda-lint cuda-lint-verify RUNTIME DESTINATION bin)
install(DIRECTORY "${resource_headers}/" DESTINATION lib/cuda-lint/include)
install(FILES cmake/CudaLintConfig.cmake DESTINATION lib/cmake/CudaLint)
install(FILES ${sample_sources} DESTINATION share/cuda-lint/samples)
install(DIRECTORY schemas DESTINATION share/cuda-lint)
install(DIRECTORY docs rules DESTINATION share/doc/cuda-lint
  FILES_MATCHING PATTERN *.md PATTERN *.svg PATTERN *.png PATTERN *.cu)
install(FILES README.md LICENSE packaging/NOTICE DESTINATION share/doc/cuda-lint)
install(FILES packaging/cuda-lint.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME cuda-lint)
install(FILES packaging/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _cuda-lint)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds what makes CUDA kernels slow or wrong, with no GPU")
set(CPACK_PACKAGE_CONTACT "The cuda-lint developers")
set(CPACK_PACKAGE_FILE_NAME "cuda-lint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For the headers of the C++ library, which every CUDA file reads.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | libstdc++-dev")
include(CPack)
