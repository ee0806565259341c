# The programs in bin/. Those with a patch are rebuilt; Debian's others load the patched libLLVM.

file(GLOB clang_sources ${LLVM_OVERLAY}/clang/tools/driver/*.cpp)
overlay_objects(clang-main ${clang_sources} ${GENERATED}/clang-driver.cpp)
add_executable(clang $<TARGET_OBJECTS:clang-main>)
target_link_libraries(clang PRIVATE clang-cpp LLVM)
target_link_options(clang PRIVATE -Wl,--export-dynamic)

set(lld_archives COFF ELF MachO MinGW Wasm Common)
list(TRANSFORM lld_archives REPLACE "(.+)" "${DEBIAN_LLVM}/lib/liblld\\1.a")
replace_members(lld lldELF lld/ELF Arch/RISCV.cpp)
set(TOOL_NAME lld)
configure_file(${LLVM_SOURCE}/llvm/cmake/modules/llvm-driver-template.cpp.in
               ${GENERATED}/lld-driver.cpp @ONLY)
overlay_objects(lld-main ${LLVM_OVERLAY}/lld/tools/lld/lld.cpp ${GENERATED}/lld-driver.cpp)
add_custom_target(lld-archives DEPENDS ${lld_archives})
add_executable(lld $<TARGET_OBJECTS:lld-main> $<TARGET_OBJECTS:lldELF>)
add_dependencies(lld lld-archives)
target_link_libraries(lld PRIVATE ${lld_archives} LLVM z zstd)
# For pass plugins.
target_link_options(lld PRIVATE -Wl,--export-dynamic)

file(GLOB_RECURSE mca_sources ${LLVM_OVERLAY}/llvm/tools/llvm-mca/*.cpp)
overlay_objects(llvm-mca-main ${mca_sources})
target_include_directories(llvm-mca-main PRIVATE ${LLVM_OVERLAY}/llvm/tools/llvm-mca)
add_executable(llvm-mca $<TARGET_OBJECTS:llvm-mca-main>)
target_link_libraries(llvm-mca PRIVATE LLVM)

# Copies, not links: $ORIGIN follows a link, back to the system's libLLVM.
set(tools llc llvm-ar llvm-as llvm-cxxfilt llvm-dis llvm-mc llvm-nm llvm-objcopy
          llvm-objdump llvm-readobj llvm-size llvm-symbolizer opt)
foreach(tool ${tools})
  file(COPY_FILE ${DEBIAN_LLVM}/bin/${tool} ${CMAKE_BINARY_DIR}/bin/${tool} ONLY_IF_DIFFERENT)
endforeach()
foreach(pair clang++:clang ld.lld:lld llvm-ranlib:llvm-ar llvm-readelf:llvm-readobj
             llvm-strip:llvm-objcopy)
  string(REPLACE : ";" pair ${pair})
  list(POP_FRONT pair name tool)
  file(CREATE_LINK ${tool} ${CMAKE_BINARY_DIR}/bin/${name} SYMBOLIC)
  list(APPEND tools ${name})
endforeach()
# Names that can share a PATH with the system's LLVM.
foreach(tool clang lld llvm-mca ${tools})
  file(CREATE_LINK ${tool} ${CMAKE_BINARY_DIR}/bin/crypto-ext-${tool} SYMBOLIC)
endforeach()

set(CLANG_RESOURCE_DIR ${CMAKE_BINARY_DIR}/lib/clang/19)
file(COPY ${DEBIAN_LLVM}/lib/clang/19/include DESTINATION ${CLANG_RESOURCE_DIR})
