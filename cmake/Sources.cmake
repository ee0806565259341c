# Settles where the LLVM and QEMU sources are, fetching Debian's unless told otherwise.
# Sets LLVM_SOURCE, QEMU_SOURCE and DEBIAN_LLVM.

set(PYTHON ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_SOURCE_DIR}/tools/crypto-ext
           ${Python3_EXECUTABLE})

function(fetch_source result package)
  execute_process(COMMAND ${PYTHON} -m crypto_ext.support.debian ${package} ${ARGN}
                  OUTPUT_VARIABLE directory OUTPUT_STRIP_TRAILING_WHITESPACE
                  RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Could not fetch ${package}; the cause is above.")
  endif()
  set(${result} ${directory} PARENT_SCOPE)
endfunction()

function(require_in_file file pattern problem)
  if(EXISTS ${file})
    file(STRINGS ${file} found REGEX "${pattern}")
  endif()
  if(NOT found)
    message(FATAL_ERROR "${problem} (looked in ${file}).")
  endif()
endfunction()

set(DEBIAN_LLVM /usr/lib/llvm-19)
require_in_file(${DEBIAN_LLVM}/include/llvm/Config/llvm-config.h "VERSION_STRING \"19.1.7\""
                "Debian's llvm-19-dev 19.1.7 is not installed")

if(LLVM_SOURCE_DIR)
  set(LLVM_SOURCE ${LLVM_SOURCE_DIR})
else()
  # The source has to match the archives that it is linked with.
  execute_process(COMMAND dpkg-query --show "--showformat=\${source:Version}" llvm-19-dev
                  OUTPUT_VARIABLE version COMMAND_ERROR_IS_FATAL ANY)
  fetch_source(LLVM_SOURCE llvm-toolchain-19 --version ${version})
endif()
foreach(part "MAJOR 19" "MINOR 1" "PATCH 7")
  require_in_file(${LLVM_SOURCE}/cmake/Modules/LLVMVersion.cmake "LLVM_VERSION_${part}\\)"
                  "LLVM_SOURCE_DIR must be the top of an llvm-project 19.1.7 tree")
endforeach()

if(QEMU_SOURCE_DIR)
  set(QEMU_SOURCE ${QEMU_SOURCE_DIR})
else()
  fetch_source(QEMU_SOURCE qemu --suite trixie-backports)
endif()
set(QEMU_PLUGIN_INCLUDE_DIR ${QEMU_SOURCE}/include/plugins)
require_in_file(${QEMU_PLUGIN_INCLUDE_DIR}/qemu-plugin.h
                "define QEMU_PLUGIN_VERSION ([7-9]|[1-9][0-9])"
                "QEMU_SOURCE_DIR must be the top of a QEMU tree of version 11.1 or later")
