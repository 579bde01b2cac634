#include "compiler/passes/private_arrays.h"

#include "abi/cpu_level.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"

enum { MAX_GRANULE = 8 };

struct uses {
    struct map pointers;
    value_list merges, accesses;
};

static LLVMTypeRef element_of(LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static bool can_be_split(LLVMValueRef access)
{
    LLVMTypeRef element = element_of(access);
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    if (is_atomic(access) || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind)
        return false;
    if (kind == LLVMPointerTypeKind)
        return element == accessed_type(access);
    return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module_of(access)), element) ==
           8 * size_of(module_of(access), element);
}

/* Returns false if the address escapes. */
static bool collect_uses(struct uses *uses, LLVMValueRef pointer)
{
    if (!set_add(&uses->pointers, pointer))
        return true;
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool merges = LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
        if (merges)
            PUSH(uses->merges, user);
        if (merges || LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
            if (!collect_uses(uses, user))
                return false;
        } else if (address_of(user) == pointer && can_be_split(user) &&
                   (LLVMIsALoadInst(user) || LLVMGetOperand(user, 0) != pointer)) {
            PUSH(uses->accesses, user);
        } else if (!LLVMIsAICmpInst(user) && !is_hint(user)) {
            return false;
        }
    }
    return true;
}

static bool merges_only_its_own(const struct uses *uses)
{
    FOR_EACH (merge, uses->merges)
        for (unsigned i = LLVMIsASelectInst(*merge) != NULL; i < operand_count(*merge); i++)
            if (!LLVMIsUndef(LLVMGetOperand(*merge, i)) && !map_get(&uses->pointers, LLVMGetOperand(*merge, i)))
                return false;
    return true;
}

static unsigned natural_piece(LLVMValueRef access, unsigned limit)
{
    uint64_t multiples = limit | LLVMGetAlignment(access) | size_of(module_of(access), element_of(access));
    return (unsigned)(multiples & -multiples);
}

/* The commonest size of access. Filling and copying have no preference, so they count for little. */
static unsigned choose_granule(value_list accesses)
{
    unsigned votes[MAX_GRANULE + 1] = {0}, best = MAX_GRANULE;
    FOR_EACH (access, accesses)
        votes[natural_piece(*access, MAX_GRANULE)] += LLVMIsALoadInst(*access) ? accesses.count : 1;
    for (unsigned size = MAX_GRANULE / 2; size; size /= 2)
        if (votes[size] > votes[best])
            best = size;
    return best;
}

static LLVMValueRef marked(LLVMValueRef access)
{
    mark_interleaved(access);
    return access;
}

/* Loads a piece, or stores `value` in it. One smaller than the granule is shifted in or out of its granule. */
static LLVMValueRef access_piece(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMTypeRef type, unsigned granule,
                                 LLVMValueRef value)
{
    LLVMTypeRef word_type = LLVMIntType(granule * 8);
    if (type == word_type)
        return marked(value ? build_aligned_store(builder, value, pointer, granule)
                            : build_aligned_load(builder, type, pointer, granule));
    LLVMValueRef within =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, pointer, LLVMInt64Type(), ""), const_i64(granule - 1), "");
    pointer = build_byte_offset(builder, pointer, LLVMBuildNeg(builder, within, ""));
    LLVMValueRef shift = LLVMBuildTrunc(builder, LLVMBuildShl(builder, within, const_i64(3), ""), word_type, "");
    LLVMValueRef word = LLVMBuildFreeze(builder, marked(build_aligned_load(builder, word_type, pointer, granule)), "");
    if (!value)
        return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, word, shift, ""), type, "");
    LLVMValueRef hole = LLVMBuildShl(builder, LLVMBuildZExt(builder, LLVMConstAllOnes(type), word_type, ""), shift, "");
    value =
        LLVMBuildShl(builder, LLVMBuildZExt(builder, LLVMBuildFreeze(builder, value, ""), word_type, ""), shift, "");
    word = LLVMBuildOr(builder, LLVMBuildAnd(builder, word, LLVMBuildNot(builder, hole, ""), ""), value, "");
    return marked(build_aligned_store(builder, word, pointer, granule));
}

static void split_access(LLVMBuilderRef builder, LLVMValueRef access, unsigned granule)
{
    LLVMTypeRef type = accessed_type(access);
    bool stores = LLVMIsAStoreInst(access), is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    unsigned size = natural_piece(access, granule), count = (unsigned)accessed_bytes(access) / size;
    LLVMTypeRef piece_type = LLVMIntType(size * 8), pieces_type = LLVMVectorType(piece_type, count);
    LLVMTypeRef plain_type = is_pointer ? LLVMInt64Type() : type;
    LLVMValueRef pieces = LLVMGetPoison(pieces_type);
    if (stores) {
        pieces = LLVMGetOperand(access, 0);
        pieces = LLVMBuildBitCast(builder, is_pointer ? LLVMBuildPtrToInt(builder, pieces, plain_type, "") : pieces,
                                  pieces_type, "");
    }
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef pointer = build_byte_offset(builder, address_of(access), const_i64((uint64_t)i * size));
        LLVMValueRef piece = stores ? LLVMBuildExtractElement(builder, pieces, const_i32(i), "") : NULL;
        piece = access_piece(builder, pointer, piece_type, granule, piece);
        if (!stores)
            pieces = LLVMBuildInsertElement(builder, pieces, piece, const_i32(i), "");
    }
    if (!stores) {
        LLVMValueRef value = LLVMBuildBitCast(builder, pieces, plain_type, "");
        LLVMReplaceAllUsesWith(access, is_pointer ? LLVMBuildIntToPtr(builder, value, type, "") : value);
    }
    LLVMInstructionEraseFromParent(access);
}

static void interleave(LLVMValueRef alloca)
{
    struct uses uses = {0};
    /* Offsets within a packet's copies are 32-bit. */
    if (lane_stride(alloca) > INT32_MAX / MAX_PACKET_WIDTH || !collect_uses(&uses, alloca) ||
        !merges_only_its_own(&uses))
        return;
    unsigned granule = choose_granule(uses.accesses);
    if (LLVMGetAlignment(alloca) < granule)
        LLVMSetAlignment(alloca, granule);
    mark_interleaved(alloca);
    FOR_EACH (access, uses.accesses) {
        if (element_of(*access) == accessed_type(*access) && accessed_bytes(*access) == granule &&
            LLVMGetAlignment(*access) >= granule) {
            mark_interleaved(*access);
            continue;
        }
        LLVMBuilderRef builder = builder_before(*access);
        split_access(builder, *access, granule);
        LLVMDisposeBuilder(builder);
    }
}

void interleave_private_arrays(LLVMValueRef function)
{
    value_list allocas = {0};
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            PUSH(allocas, instruction);
    FOR_EACH (alloca, allocas)
        interleave(*alloca);
}

static LLVMValueRef find_array(LLVMValueRef pointer, struct map *seen)
{
    pointer = origin_of(pointer);
    if (LLVMIsAAllocaInst(pointer))
        return pointer;
    if (!LLVMIsAInstruction(pointer) || !set_add(seen, pointer))
        return NULL;
    LLVMValueRef array = NULL;
    for (unsigned i = LLVMIsASelectInst(pointer) != NULL; !array && i < operand_count(pointer); i++)
        array = find_array(LLVMGetOperand(pointer, i), seen);
    return array;
}

LLVMValueRef interleaved_array_of(LLVMValueRef access)
{
    return find_array(address_of(access), &(struct map){0});
}
