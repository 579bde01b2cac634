#include "compiler/vectorize/pages.h"

#include "compiler/analysis/access.h"

enum { SMALLEST_PAGE_BYTES = 4096 };

bool is_in_buffer(LLVMValueRef pointer)
{
    return (space_of(pointer) == SPACE_GLOBAL || space_of(pointer) == SPACE_CONSTANT) &&
           LLVMIsAArgument(origin_of(pointer));
}

LLVMValueRef build_is_in_one_page(LLVMBuilderRef builder, LLVMValueRef start, uint64_t bytes)
{
    LLVMValueRef address = LLVMBuildPtrToInt(builder, start, LLVMInt64Type(), "");
    LLVMValueRef end = LLVMBuildAdd(builder, LLVMBuildAnd(builder, address, const_i64(SMALLEST_PAGE_BYTES - 1), ""),
                                    const_i64(bytes), "");
    return LLVMBuildICmp(builder, LLVMIntULE, end, const_i64(SMALLEST_PAGE_BYTES), "");
}
