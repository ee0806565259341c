add_executable(xcrypt-profile Dataflow.cpp Form.cpp Roles.cpp Tables.cpp xcrypt-profile.cpp)
target_include_directories(xcrypt-profile PRIVATE ../trace-timer)
target_link_libraries(xcrypt-profile PRIVATE xcrypt-trace-reader)
set_target_properties(xcrypt-profile PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libexec)
