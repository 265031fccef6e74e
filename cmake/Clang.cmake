# Defines cuda-lint-clang: the parts of Clang and LLVM that we use, linked statically. The program
# then starts in a millisecond and needs no LLVM to run. Clang's own package file would fail unless
# every one of its tools is installed.
set(archives)
foreach(name IN ITEMS
    clangAPINotes clangAST clangASTMatchers clangAnalysis clangAnalysisLifetimeSafety clangBasic
    clangDriver clangEdit clangFormat clangFrontend clangLex clangOptions clangParse clangSema
    clangRewrite clangSerialization clangSupport clangToolingCore clangToolingInclusions
    LLVMAnalysis LLVMAsmParser LLVMBinaryFormat LLVMBitReader LLVMBitstreamReader LLVMCore
    LLVMDebugInfoDWARF LLVMDebugInfoDWARFLowLevel LLVMDemangle LLVMFrontendAtomic
    LLVMFrontendDirective LLVMFrontendHLSL LLVMFrontendOffloading LLVMFrontendOpenMP LLVMIRReader
    LLVMMC LLVMMCParser LLVMObject LLVMOption LLVMPlugins LLVMProfileData LLVMRemarks LLVMSupport
    LLVMTargetParser LLVMTextAPI LLVMTransformUtils LLVMWindowsDriver)
  find_library(${name}_ARCHIVE NAMES "lib${name}.a" HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH REQUIRED)
  list(APPEND archives "${${name}_ARCHIVE}")
endforeach()
find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)
find_library(ZSTD_ARCHIVE NAMES libzstd.a zstd REQUIRED)

add_library(cuda-lint-clang INTERFACE)
target_include_directories(cuda-lint-clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cuda-lint-clang INTERFACE
  "$<LINK_GROUP:RESCAN,${archives}>" "${ZLIB_ARCHIVE}" "${ZSTD_ARCHIVE}" ${CMAKE_DL_LIBS})
