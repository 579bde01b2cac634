/* An index that is known only at run time keeps a private array in memory. Where it has few elements to choose from,
 * selects do instead, and sroa can then move the array into registers. */
#include "compiler/passes/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"
#include "util/numbers.h"

enum { MOST_CHOICES = 8, LARGEST_ARRAY = 128, MOST_SELECTS = 512 };

struct indexed_access {
    LLVMValueRef instruction;
    struct offset offset;
    uint64_t first, step, count; /* of the places that it may reach */
    LLVMValueRef choice;
};
typedef ARRAY(struct indexed_access) indexed_accesses;

static bool add_access(indexed_accesses *accesses, LLVMValueRef instruction, struct offset offset, uint64_t size)
{
    int64_t step = 0;
    FOR_EACH (term, offset.terms)
        step = (int64_t)common_divisor((uint64_t)step, term->scale);
    uint64_t bytes = accessed_bytes(instruction);
    if (step <= 0 || LLVMGetVolatile(instruction) || is_atomic(instruction))
        return false;
    uint64_t first = (uint64_t)(((int64_t)offset.constant % step + step) % step);
    if (first + bytes > size || (LLVMIsAStoreInst(instruction) && bytes > (uint64_t)step))
        return false;
    uint64_t count = (size - first - bytes) / (uint64_t)step + 1;
    PUSH(*accesses, {instruction, offset, first, (uint64_t)step, count, NULL});
    return count <= MOST_CHOICES;
}

static struct offset add_offsets(struct offset before, struct offset more)
{
    more.constant += before.constant;
    FOR_EACH (term, before.terms)
        PUSH(more.terms, *term);
    return more;
}

/* Returns false if the array must stay in memory. */
static bool find_accesses(indexed_accesses *accesses, LLVMValueRef pointer, struct offset offset, uint64_t size)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_access = address_of(user) == pointer && (LLVMIsALoadInst(user) || LLVMGetOperand(user, 0) != pointer);
        bool suits = false;
        if (LLVMIsAGetElementPtrInst(user))
            suits = find_accesses(accesses, user, add_offsets(offset, offset_of(user)), size);
        else if (offset.terms.count)
            suits = is_access && add_access(accesses, user, offset, size);
        else
            suits = is_access || is_hint(user) || is_memory_intrinsic(user);
        if (!suits)
            return false;
    }
    return true;
}

/* Returns null for a store. */
static LLVMValueRef choose_element(const struct indexed_access *access, LLVMValueRef array)
{
    LLVMValueRef instruction = access->instruction, offset = const_i32((uint32_t)access->offset.constant),
                 result = NULL;
    LLVMBuilderRef builder = builder_before(instruction);
    FOR_EACH (term, access->offset.terms) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, term->index, LLVMInt32Type(), true, "");
        offset = LLVMBuildAdd(builder, LLVMBuildMul(builder, index, const_i32((uint32_t)term->scale), ""), offset, "");
    }
    for (uint64_t i = 0; i < access->count; i++) {
        uint64_t place = access->first + i * access->step;
        LLVMValueRef address = build_byte_offset(builder, array, const_i64(place));
        LLVMValueRef old = build_aligned_load(builder, accessed_type(instruction), address, 1);
        LLVMValueRef is_here = LLVMBuildICmp(builder, LLVMIntEQ, offset, const_i32(place), "");
        if (LLVMIsAStoreInst(instruction))
            build_aligned_store(builder, LLVMBuildSelect(builder, is_here, LLVMGetOperand(instruction, 0), old, ""),
                                address, 1);
        else
            result = result ? LLVMBuildSelect(builder, is_here, old, result, "") : old;
    }
    LLVMDisposeBuilder(builder);
    return result;
}

static bool index_by_selects(LLVMValueRef array)
{
    indexed_accesses accesses = {0};
    uint64_t selects = 0, size = size_of(module_of(array), LLVMGetAllocatedType(array));
    if (lane_stride(array) > LARGEST_ARRAY || !find_accesses(&accesses, array, (struct offset){0}, size))
        return false;
    FOR_EACH (access, accesses)
        selects += access->count;
    if (selects > MOST_SELECTS)
        return false;
    FOR_EACH (access, accesses)
        access->choice = choose_element(access, array);
    FOR_EACH (access, accesses) { /* only now, since one may be the index of another */
        if (access->choice)
            LLVMReplaceAllUsesWith(access->instruction, access->choice);
        LLVMInstructionEraseFromParent(access->instruction);
    }
    return selects;
}

bool select_from_small_arrays(LLVMValueRef function)
{
    value_list arrays = {0};
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            PUSH(arrays, instruction);
    bool has_any = false;
    FOR_EACH (array, arrays)
        has_any |= index_by_selects(*array);
    return has_any;
}
