# What scikit-build-core puts into the wheel. The programs go where a Python package's scripts do,
# so that no interpreter starts before them, and find their headers in ../share/cuda-lint.
set(libc "${CMAKE_SYSROOT}/usr/include")
set(glibc_docs "${CMAKE_SYSROOT}/usr/share/doc/glibc-2.17")
if(NOT EXISTS "${glibc_docs}")
  message(FATAL_ERROR "The wheel takes its headers from conda-forge's sysroot: build it with scripts/wheel.")
endif()
set_property(SOURCE analyzer/lint/Ptxas.cpp APPEND PROPERTY
  COMPILE_OPTIONS "-include;${CMAKE_CURRENT_LIST_DIR}/OldGlibc.h")

set(CMAKE_INSTALL_MESSAGE NEVER)
install(TARGETS cuda-lint cuda-lint-verify RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}")
set(headers "${SKBUILD_DATA_DIR}/share/cuda-lint")

# Clang's, less those for other processors and languages.
install(DIRECTORY "${resource_headers}/" DESTINATION "${headers}/include"
  REGEX "/(altivec|andes_|arm|hexagon_|hvx_|htm|larch|lasx|lsx|msa|riscv_|s390|sifive_|vecintrin|velintrin|wasm_)[^/]*\\.h$" EXCLUDE
  REGEX "/(__clang_hip_|__clang_spirv_|opencl-)[^/]*\\.h$" EXCLUDE
  REGEX "/(fuzzer|orc|profile|xray|(llvm_libc|llvm_offload|openmp|ppc|zos)_wrappers)$" EXCLUDE
  PATTERN omp.h EXCLUDE)
# That one is a link, and a wheel holds none.
file(REAL_PATH "${resource_headers}/omp.h" openmp_header)
install(FILES "${openmp_header}" DESTINATION "${headers}/include")

# The C++ library's, with those for this target merged in.
find_path(LIBSTDCXX_HEADERS climits PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH REQUIRED)
install(DIRECTORY "${LIBSTDCXX_HEADERS}/" DESTINATION "${headers}/libstdc++"
  PATTERN x86_64-conda-linux-gnu EXCLUDE)
install(DIRECTORY "${LIBSTDCXX_HEADERS}/x86_64-conda-linux-gnu/" DESTINATION "${headers}/libstdc++")

# The C library's, and those of Linux that its common ones include.
install(DIRECTORY "${libc}/" DESTINATION "${headers}/libc"
  REGEX "/usr/include/(drm|linux|misc|mtd|net(ash|atalk|ax25|econet|ipx|iucv|rom|rose)|nfs|rdma|rpcsvc|scsi|sound|video|xen)$" EXCLUDE)
set(linux errno falloc if_ether ioctl kernel limits param posix_types prctl stddef sysctl sysinfo types)
list(TRANSFORM linux REPLACE ".+" "${libc}/linux/\\0.h")
install(FILES ${linux} DESTINATION "${headers}/libc/linux")

set(licenses "${SKBUILD_METADATA_DIR}/licenses")
install(FILES "${glibc_docs}/COPYING.LIB" "${glibc_docs}/LICENSES" DESTINATION "${licenses}/glibc")
install(FILES "${glibc_docs}/COPYING" DESTINATION "${licenses}/linux")
install(FILES packaging/licenses/GPL-3.0.txt
  "${LLVM_INSTALL_PREFIX}/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION" DESTINATION "${licenses}/gcc")
