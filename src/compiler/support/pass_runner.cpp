#include "compiler/support/pass_runner.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace
{

bool is_irreducible(const Cycle *cycle)
{
    return !cycle->isReducible() || any_of(cycle->children(), is_irreducible);
}

struct SplitIrreducibleEdges : PassInfoMixin<SplitIrreducibleEdges> {
    static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses)
    {
        if (none_of(analyses.getResult<CycleAnalysis>(function).toplevel_cycles(), is_irreducible))
            return PreservedAnalyses::all();
        SplitAllCriticalEdges(function);
        return PreservedAnalyses::none();
    }
};

bool add_own_pass(StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement> /* inner */)
{
    if (name != "split-irreducible-edges")
        return false;
    passes.addPass(SplitIrreducibleEdges());
    return true;
}

} // namespace

LLVMErrorRef run_pipeline(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *pipeline)
{
    PassInstrumentationCallbacks callbacks;
    OptNoneInstrumentation respects_optnone(false);
    respects_optnone.registerCallbacks(callbacks);
    PassBuilder builder(reinterpret_cast<TargetMachine *>(machine), {}, std::nullopt, &callbacks);
    builder.registerPipelineParsingCallback(add_own_pass);

    LoopAnalysisManager of_loops;
    FunctionAnalysisManager of_functions;
    CGSCCAnalysisManager of_cycles;
    ModuleAnalysisManager of_modules;
    builder.registerLoopAnalyses(of_loops);
    builder.registerFunctionAnalyses(of_functions);
    builder.registerCGSCCAnalyses(of_cycles);
    builder.registerModuleAnalyses(of_modules);
    builder.crossRegisterProxies(of_loops, of_functions, of_cycles, of_modules);

    ModulePassManager passes;
    if (Error error = builder.parsePassPipeline(passes, pipeline))
        return wrap(std::move(error));
    passes.run(*unwrap(module), of_modules);
    return nullptr;
}
