add_executable(xcrypt-time
  AddressLSUnit.cpp
  Core.cpp
  Decoder.cpp
  Footprint.cpp
  Models.cpp
  SBoxUnit.cpp
  TraceReader.cpp
  WakeupStage.cpp
  xcrypt-time.cpp)
target_include_directories(xcrypt-time PRIVATE ../trace-plugin)
target_compile_options(xcrypt-time PRIVATE -O2 -Wall)
target_link_libraries(xcrypt-time PRIVATE llvm-api)
set_target_properties(xcrypt-time PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec)
