add_library(xcrypt-trace-reader STATIC Decoder.cpp Footprint.cpp TraceReader.cpp)
target_include_directories(xcrypt-trace-reader PUBLIC ../trace-plugin)
target_compile_options(xcrypt-trace-reader PUBLIC -O2 -Wall)
target_link_libraries(xcrypt-trace-reader PUBLIC llvm-api)

add_executable(xcrypt-time
  AddressLSUnit.cpp
  BranchPredictor.cpp
  Caches.cpp
  Core.cpp
  DerivedModel.cpp
  FetchStage.cpp
  Models.cpp
  SBoxUnit.cpp
  WakeupStage.cpp
  xcrypt-time.cpp)
add_executable(xcrypt-compare Differences.cpp Observation.cpp xcrypt-compare.cpp)

foreach(program xcrypt-time xcrypt-compare)
  target_link_libraries(${program} PRIVATE xcrypt-trace-reader)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec)
endforeach()
