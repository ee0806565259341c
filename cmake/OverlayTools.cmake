# The programs in bin/. Only clang is rebuilt; Debian's others load the patched libLLVM.

file(GLOB clang_sources ${LLVM_OVERLAY}/clang/tools/driver/*.cpp)
overlay_objects(clang-main ${clang_sources} ${GENERATED}/clang-driver.cpp)
add_executable(clang $<TARGET_OBJECTS:clang-main>)
target_link_libraries(clang PRIVATE clang-cpp LLVM)
target_link_options(clang PRIVATE -Wl,--export-dynamic)

# Copies, not links: $ORIGIN follows a link, back to the system's libLLVM.
set(tools llc lld llvm-ar llvm-as llvm-cxxfilt llvm-dis llvm-mc llvm-mca llvm-nm llvm-objcopy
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
foreach(tool clang ${tools})
  file(CREATE_LINK ${tool} ${CMAKE_BINARY_DIR}/bin/crypto-ext-${tool} SYMBOLIC)
endforeach()

set(CLANG_RESOURCE_DIR ${CMAKE_BINARY_DIR}/lib/clang/19)
file(COPY ${DEBIAN_LLVM}/lib/clang/19/include DESTINATION ${CLANG_RESOURCE_DIR})
