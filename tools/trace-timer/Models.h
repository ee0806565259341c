// The cores' scheduling models, as the loaded LLVM has them.

#ifndef XCRYPT_TRACE_TIMER_MODELS_H
#define XCRYPT_TRACE_TIMER_MODELS_H

#include "Decoder.h"

namespace xcrypt {

/// From narrow to wide. The names are the same for both register widths.
std::vector<llvm::StringRef> getCoreNames(const Decoder &MC);

llvm::Expected<std::unique_ptr<llvm::MCSubtargetInfo>>
createCoreSubtarget(const Decoder &MC, llvm::StringRef Name);

/// Whether an unaliased lookup can miss in an S-box cache.
bool hasSBoxCaches(const llvm::MCSubtargetInfo &STI);

/// Prints the tables of every core, so that a change to them can be noticed.
void dumpModels(const Decoder &MC, llvm::raw_ostream &OS);

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_MODELS_H
