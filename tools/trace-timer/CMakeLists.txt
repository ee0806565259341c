add_trace_program(xcrypt-time
  Core.cpp
  # What a core is: LLVM's scheduling models, with a core file's parameters.
  Model/BuiltinModel.cpp
  Model/DerivedModel.cpp
  Model/VectorGroups.cpp
  # What is added to MCA's pipeline, which counts the cycles.
  Pipeline/AddressLSUnit.cpp
  Pipeline/FetchStage.cpp
  Pipeline/IssueStage.cpp
  Pipeline/WakeupStage.cpp
  # What advances in program order, ahead of that pipeline.
  Units/BranchPredictor.cpp
  Units/Caches.cpp
  Units/SBoxUnit.cpp)
