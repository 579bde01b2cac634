/* Widens the primitives of stragglers.h. */
#include "compiler/vectorize/widener.h"

#include "compiler/vectorize/stragglers.h"

enum { AVX2_LANES = 8, AVX2_MASKS = 1 << AVX2_LANES };

static LLVMValueRef bits_of(struct widener *w, LLVMValueRef mask)
{
    LLVMTypeRef type = LLVMIntType(LLVMGetVectorSize(LLVMTypeOf(mask)));
    return LLVMBuildZExt(w->builder, LLVMBuildBitCast(w->builder, mask, type, ""), LLVMInt32Type(), "");
}

static LLVMValueRef count_lanes(struct widener *w, LLVMValueRef mask)
{
    return build_intrinsic(w->builder, "llvm.ctpop", (LLVMTypeRef[]){LLVMInt32Type()}, 1,
                           (LLVMValueRef[]){bits_of(w, mask)}, 1);
}

/* For each mask, the numbers of its active lanes, a byte each. */
static LLVMValueRef table_of_active_lanes(LLVMModuleRef module)
{
    static const char name[] = "clarion.active_lanes";
    LLVMValueRef table = LLVMGetNamedGlobal(module, name), entries[AVX2_MASKS];
    if (table)
        return table;
    for (unsigned mask = 0; mask < AVX2_MASKS; mask++) {
        uint64_t lanes = 0;
        for (unsigned lane = AVX2_LANES; lane-- > 0;)
            lanes = mask >> lane & 1 ? lanes << 8 | lane : lanes;
        entries[mask] = const_i64(lanes);
    }
    table = LLVMAddGlobal(module, LLVMArrayType2(LLVMInt64Type(), AVX2_MASKS), name);
    LLVMSetInitializer(table, LLVMConstArray2(LLVMInt64Type(), entries, AVX2_MASKS));
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMInternalLinkage);
    return table;
}

/* Moves the active lanes to the front. With AVX2, LLVM would do so one by one. */
static LLVMValueRef compress(struct widener *w, LLVMValueRef words, LLVMValueRef mask)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(words);
    if (w->options.register_lanes != AVX2_LANES || LLVMGetVectorSize(type) != AVX2_LANES)
        return build_intrinsic(builder, "llvm.experimental.vector.compress", &type, 1,
                               (LLVMValueRef[]){words, mask, LLVMGetPoison(type)}, 3);
    LLVMValueRef entry = LLVMBuildGEP2(builder, LLVMInt64Type(), table_of_active_lanes(w->module),
                                       (LLVMValueRef[]){bits_of(w, mask)}, 1, "");
    LLVMValueRef lanes = build_aligned_load(builder, LLVMVectorType(LLVMInt8Type(), AVX2_LANES), entry, 1);
    return build_intrinsic(builder, "llvm.x86.avx2.permd", NULL, 0,
                           (LLVMValueRef[]){words, LLVMBuildZExt(builder, lanes, type, "")}, 2);
}

/* An instruction that compresses straight into memory is far slower, on AMD's processors, than a whole store. */
static void push_active_lanes(struct widener *w, LLVMValueRef call, unsigned lanes)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef stack = scalar_of(w, LLVMGetOperand(call, 0));
    LLVMValueRef height = LLVMBuildLoad2(builder, LLVMInt32Type(), stack, "");
    for (unsigned first = 0; first < w->options.width; first += lanes) {
        LLVMValueRef mask = build_slice(builder, active_lanes(w), first, lanes);
        LLVMValueRef top = LLVMBuildGEP2(builder, LLVMInt32Type(), stack, &height, 1, "");
        for (unsigned i = 0; i + 1 < LLVMGetNumArgOperands(call); i++) {
            LLVMValueRef words = LLVMBuildFreeze(builder, vector_of(w, LLVMGetOperand(call, i + 1)), "");
            build_aligned_store(builder, compress(w, build_slice(builder, words, first, lanes), mask),
                                build_byte_offset(builder, top, const_i64(offset_in_stack(i, w->options.width))),
                                sizeof(uint32_t));
        }
        height = LLVMBuildAdd(builder, height, count_lanes(w, mask), "");
    }
    LLVMBuildStore(builder, height, stack);
}

LLVMValueRef widen_straggler_primitive(struct widener *w, LLVMValueRef call)
{
    unsigned lanes = smaller(w->options.width, w->options.register_lanes);
    if (calls(call, SET_ASIDE)) {
        push_active_lanes(w, call, lanes);
        return LLVMConstAllOnes(LLVMInt1Type());
    }
    /* One register stands for all, since this is asked in every turn. */
    LLVMValueRef active = count_lanes(w, build_slice(w->builder, active_lanes(w), 0, lanes));
    return LLVMBuildSub(w->builder, const_i32(lanes), active, "");
}
