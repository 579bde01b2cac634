#include "compiler/cpu/late.h"

enum { MOST_INTERLEAVED_ROWS = 4 };

static bool starts_open(LLVMValueRef shuffle)
{
    for (unsigned i = 0; i < MOST_INTERLEAVED_ROWS && i < LLVMGetNumMaskElements(shuffle); i++)
        if (LLVMGetMaskValue(shuffle, i) == LLVMGetUndefMaskElem())
            return true;
    return false;
}

void define_stored_shuffles(LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (store, function) {
        LLVMValueRef shuffle = LLVMIsAStoreInst(store) ? LLVMIsAShuffleVectorInst(LLVMGetOperand(store, 0)) : NULL;
        if (!shuffle || !starts_open(shuffle))
            continue;
        unsigned length = LLVMGetNumMaskElements(shuffle);
        LLVMValueRef *mask = NEW(LLVMValueRef, length);
        for (unsigned i = 0; i < length; i++) {
            int element = LLVMGetMaskValue(shuffle, i);
            bool stays_open = element == LLVMGetUndefMaskElem() && i >= MOST_INTERLEAVED_ROWS;
            mask[i] = stays_open ? LLVMGetPoison(LLVMInt32Type()) : const_i32(element < 0 ? 0 : (unsigned)element);
        }
        LLVMBuilderRef builder = builder_before(shuffle);
        replace_instruction(shuffle,
                            LLVMBuildShuffleVector(builder, LLVMGetOperand(shuffle, 0), LLVMGetOperand(shuffle, 1),
                                                   LLVMConstVector(mask, length), ""));
        LLVMDisposeBuilder(builder);
    }
}
