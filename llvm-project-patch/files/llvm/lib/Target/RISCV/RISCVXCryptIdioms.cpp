#include "RISCVXCryptIdioms.h"
#include "llvm/Pass.h"
using namespace llvm;
namespace { struct P : ModulePass { static char ID; P() : ModulePass(ID) {} bool runOnModule(Module &) override { return false; } }; char P::ID; }
ModulePass *llvm::createRISCVXCryptIdiomsPass() { return new P; }
void llvm::initializeRISCVXCryptIdiomsPass(PassRegistry &) {}
void llvm::registerRISCVXCryptPasses(PassBuilder &, const RISCVTargetMachine &) {}
