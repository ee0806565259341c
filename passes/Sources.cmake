# Included by the overlay build and by the RISC-V target of a patched llvm-project.
set(xcrypt_pass_sources
  Analysis/BitFlow.cpp
  Analysis/LinearForm.cpp
  Analysis/Lookups.cpp
  Analysis/Machine.cpp
  Analysis/MulMod.cpp
  Analysis/MulModProver.cpp
  Transforms/Emit.cpp
  Transforms/GatherRecipes.cpp
  Transforms/MergeBytes.cpp
  Transforms/Passes.cpp
  Transforms/RebuildXorTrees.cpp
  Transforms/RecoverRotates.cpp
  Transforms/SBoxCaches.cpp
  Transforms/SBoxPlan.cpp
  Transforms/ScaleIndices.cpp
  Transforms/SelectLookups.cpp
  Transforms/SelectMulMod.cpp
  Transforms/SelectPermutations.cpp
  Transforms/TableLayout.cpp
)
list(TRANSFORM xcrypt_pass_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
