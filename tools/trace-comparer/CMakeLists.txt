add_trace_program(xcrypt-compare Differences.cpp Observation.cpp)
