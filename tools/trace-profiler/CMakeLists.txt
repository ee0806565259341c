add_trace_program(xcrypt-profile Dataflow.cpp Form.cpp Roles.cpp Tables.cpp)
