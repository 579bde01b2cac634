#include "compiler/support/internals.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

bool only_reads_memory(LLVMAttributeRef memory)
{
    return unwrap(memory).getMemoryEffects().onlyReadsMemory();
}

bool are_identical(LLVMValueRef a, LLVMValueRef b)
{
    return unwrap<Instruction>(a)->isIdenticalTo(unwrap<Instruction>(b));
}

uint32_t possible_bits(LLVMValueRef integer, LLVMModuleRef module)
{
    const KnownBits known = computeKnownBits(unwrap(integer), unwrap(module)->getDataLayout()).sextOrTrunc(32);
    return static_cast<uint32_t>(known.getMaxValue().getZExtValue());
}

LLVMValueRef clone_function(LLVMValueRef function)
{
    ValueToValueMapTy copies;
    return wrap(CloneFunction(unwrap<Function>(function), copies));
}

void delete_body(LLVMValueRef function)
{
    unwrap<Function>(function)->deleteBody();
}

void expand_constant_expressions(LLVMValueRef function, LLVMValueRef *expressions, unsigned count)
{
    convertUsersOfConstantsToInstructions(ArrayRef(unwrap<Constant>(expressions, count), count),
                                          unwrap<Function>(function), false, true);
}

namespace
{

DIFile *without_source(DIFile *file)
{
    return DIFile::get(file->getContext(), file->getFilename(), file->getDirectory());
}

DICompileUnit *for_directives_only(DICompileUnit *unit)
{
    return DICompileUnit::getDistinct(unit->getContext(), unit->getSourceLanguage(), without_source(unit->getFile()),
                                      "", true, "", 0, "", DICompileUnit::DebugDirectivesOnly, nullptr, nullptr,
                                      nullptr, nullptr, nullptr, 0, false, false,
                                      DICompileUnit::DebugNameTableKind::None, false, "", "");
}

} // namespace

void keep_only_line_directives(LLVMModuleRef module)
{
    NamedMDNode *units = unwrap(module)->getNamedMetadata("llvm.dbg.cu");
    if (!units)
        return;
    stripNonLineTableDebugInfo(*unwrap(module));
    ValueToValueMapTy replacements;
    DebugInfoFinder finder;
    finder.processModule(*unwrap(module));
    units->clearOperands();
    for (DICompileUnit *unit : finder.compile_units()) {
        DICompileUnit *replacement = for_directives_only(unit);
        replacements.MD()[unit].reset(replacement);
        units->addOperand(replacement);
    }
    SmallVector<DIScope *> scopes(finder.scopes());
    append_range(scopes, finder.subprograms());
    for (const DIScope *scope : scopes)
        if (DIFile *file = scope->getFile())
            replacements.MD()[file].reset(without_source(file));
    for (Function &function : *unwrap(module))
        RemapFunction(function, replacements, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs);
}

LLVMValueRef declared_address(LLVMDbgRecordRef record)
{
    auto *variable = dyn_cast<DbgVariableRecord>(unwrap(record));
    return variable && variable->isDbgDeclare() ? wrap(variable->getVariableLocationOp(0)) : nullptr;
}

void set_declared_address(LLVMDbgRecordRef record, LLVMValueRef address, LLVMMetadataRef expression)
{
    auto *variable = cast<DbgVariableRecord>(unwrap(record));
    variable->replaceVariableLocationOp(0U, unwrap(address));
    variable->setExpression(unwrap<DIExpression>(expression));
}
