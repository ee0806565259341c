#include "Models.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace xcrypt;

static constexpr StringLiteral RV32Suffix = "-rv32";

static ArrayRef<MCProcResourceDesc> getResources(const MCSchedModel &Model) {
  return ArrayRef(Model.ProcResourceTable, Model.getNumProcResourceKinds())
      .drop_front();
}

std::vector<StringRef> xcrypt::getCoreNames(const Decoder &MC) {
  std::vector<std::tuple<unsigned, unsigned, StringRef>> BySize;
  for (const SubtargetSubTypeKV &Processor : MC.getProcessors()) {
    StringRef Name = Processor.Key;
    if (!Name.starts_with("cx-") || Name.ends_with(RV32Suffix))
      continue;
    unsigned Units = 0;
    for (const MCProcResourceDesc &Kind : getResources(*Processor.SchedModel))
      Units += Kind.NumUnits;
    BySize.emplace_back(Processor.SchedModel->IssueWidth, Units, Name);
  }
  sort(BySize);
  std::vector<StringRef> Names;
  Names.reserve(BySize.size());
  for (auto [Width, Units, Name] : BySize)
    Names.push_back(Name);
  return Names;
}

Expected<std::unique_ptr<MCSubtargetInfo>>
xcrypt::createCoreSubtarget(const Decoder &MC, StringRef Name) {
  std::vector<StringRef> Names = getCoreNames(MC);
  if (!is_contained(Names, Name))
    return createStringError("unknown core '" + Name + "'; the cores are " +
                             join(Names, ", "));
  return MC.createSubtarget(
      (Name + (MC.getXLen() == 32 ? RV32Suffix : "")).str());
}

// The dataflow core names the caches too, but nothing ever reserves them: it
// has no limits, so its lookups always hit.
bool xcrypt::hasSBoxCaches(const MCSubtargetInfo &STI) {
  const MCSchedModel &Model = STI.getSchedModel();
  for (const MCSchedClassDesc &Class :
       ArrayRef(Model.SchedClassTable, Model.NumSchedClasses))
    for (const MCWriteProcResEntry &Use : make_range(
             STI.getWriteProcResBegin(&Class), STI.getWriteProcResEnd(&Class)))
      if (StringRef(Model.getProcResource(Use.ProcResourceIdx)->Name)
              .ends_with("SBox0"))
        return true;
  return false;
}

static void dumpClass(const MCSubtargetInfo &STI, const MCSchedClassDesc &Class,
                      raw_ostream &OS) {
  OS << " uops " << Class.NumMicroOps << " flags " << Class.BeginGroup
     << Class.EndGroup << Class.RetireOOO;
  for (const MCWriteProcResEntry &Use : make_range(
           STI.getWriteProcResBegin(&Class), STI.getWriteProcResEnd(&Class)))
    OS << " uses " << Use.ProcResourceIdx << ':' << Use.ReleaseAtCycle;
  for (unsigned I = 0; I < Class.NumWriteLatencyEntries; ++I)
    OS << " latency " << STI.getWriteLatencyEntry(&Class, I)->Cycles;
  for (const MCReadAdvanceEntry &Read : STI.getReadAdvanceEntries(Class))
    OS << " advance " << Read.UseIdx << ':' << Read.WriteResourceID << ':'
       << Read.Cycles;
}

void xcrypt::dumpModels(const Decoder &MC, raw_ostream &OS) {
  const MCInstrInfo &MII = MC.getInstrInfo();
  for (unsigned Opcode = 0; Opcode < MII.getNumOpcodes(); ++Opcode)
    if (!MII.get(Opcode).isPseudo())
      OS << MII.getName(Opcode) << " class " << MII.get(Opcode).getSchedClass()
         << '\n';

  for (StringRef Name : getCoreNames(MC)) {
    auto STI = cantFail(createCoreSubtarget(MC, Name));
    const MCSchedModel &Model = STI->getSchedModel();
    OS << STI->getCPU() << " width " << Model.IssueWidth << " window "
       << Model.MicroOpBufferSize << '\n';
    if (const MCExtraProcessorInfo *Extra = Model.ExtraProcessorInfo)
      OS << "  reorder " << Extra->ReorderBufferSize << " retire "
         << Extra->MaxRetirePerCycle << " queues " << Extra->LoadQueueID << ':'
         << Extra->StoreQueueID << '\n';
    for (const MCProcResourceDesc &Kind : getResources(Model))
      OS << "  " << Kind.Name << " units " << Kind.NumUnits << " buffer "
         << Kind.BufferSize << '\n';
    for (unsigned I = 0; I < Model.NumSchedClasses; ++I) {
      if (!Model.getSchedClassDesc(I)->isValid())
        continue;
      OS << "  class " << I;
      dumpClass(*STI, *Model.getSchedClassDesc(I), OS);
      OS << '\n';
    }
  }
}
