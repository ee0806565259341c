# A patched LLVM and Clang without a full build: recompile what the patch affects, and link it
# with the rest of Debian's static archives. The rule is to rebuild each patched file and each
# file that uses a number that the patch moves (RISC-V opcodes and features, the count of
# intrinsics, builtin and option IDs, warning groups). A stale object links cleanly and then
# misbehaves.

set(LLVM_OVERLAY ${CMAKE_BINARY_DIR}/llvm-project)
set(GENERATED ${CMAKE_BINARY_DIR}/generated)
set(NEW_FILES ${CMAKE_SOURCE_DIR}/llvm-project-patch/files)
set(RISCV_DIR ${LLVM_OVERLAY}/llvm/lib/Target/RISCV)

file(GLOB patches CONFIGURE_DEPENDS llvm-project-patch/patches/*.patch)
file(GLOB_RECURSE new_files CONFIGURE_DEPENDS ${NEW_FILES}/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patches} cmake/stage_llvm.py)
execute_process(COMMAND ${Python3_EXECUTABLE} ${CMAKE_SOURCE_DIR}/cmake/stage_llvm.py
                        ${LLVM_SOURCE} ${CMAKE_SOURCE_DIR} ${LLVM_OVERLAY}
                COMMAND_ERROR_IS_FATAL ANY)

include(cmake/OverlayGenerated.cmake)
include(cmake/OverlayLibraries.cmake)
include(cmake/OverlayTools.cmake)
