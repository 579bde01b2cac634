#include "compiler/passes/private_arrays.h"

#include "abi/cpu_level.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/multiples.h"
#include "util/numbers.h"

enum { MAX_GRANULE = 8 };

static const char folded_tag[] = "clarion.folded";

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

static bool joins_pointers(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAGetElementPtrInst(value) ||
           LLVMIsAAddrSpaceCastInst(value);
}

/* These return false if the address escapes, or meets one that is not a private variable's. */
static bool adopt(struct family *family, LLVMValueRef pointer);

static bool adopt_arguments(struct family *family, LLVMValueRef parameter)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter)
        index++;
    FOR_EACH_USE (use, function)
        if (callee_of(LLVMGetUser(use)) != function || !adopt(family, LLVMGetOperand(LLVMGetUser(use), index)))
            return false;
    return LLVMGetFirstUse(function) != NULL;
}

static bool adopt_sources(struct family *family, LLVMValueRef pointer)
{
    if (LLVMIsAArgument(pointer))
        return adopt_arguments(family, pointer);
    if (LLVMIsAAllocaInst(pointer)) {
        PUSH(family->variables, pointer);
        /* Offsets within a packet's copies are 32-bit. */
        return lane_stride(pointer) <= INT32_MAX / MAX_PACKET_WIDTH;
    }
    if (!joins_pointers(pointer))
        return false;
    for (unsigned i = 0; i < operand_count(pointer); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(pointer, i))) == LLVMPointerTypeKind &&
            !adopt(family, LLVMGetOperand(pointer, i)))
            return false;
    return true;
}

static bool adopt_user(struct family *family, LLVMValueRef pointer, LLVMValueRef user)
{
    if (joins_pointers(user))
        return adopt(family, user);
    if (address_of(user) == pointer) {
        PUSH(family->accesses, user);
        return can_be_split(user) && (LLVMIsALoadInst(user) || LLVMGetOperand(user, 0) != pointer);
    }
    LLVMValueRef callee = callee_of(user);
    if (!callee || LLVMIsDeclaration(callee))
        return LLVMIsAICmpInst(user) || is_hint(user);
    PUSH(family->calls, user);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        if (LLVMGetOperand(user, i) == pointer && !adopt(family, LLVMGetParam(callee, i)))
            return false;
    return true;
}

static bool adopt(struct family *family, LLVMValueRef pointer)
{
    if (LLVMIsUndef(pointer) || !set_add(&family->pointers, pointer))
        return true;
    if (!adopt_sources(family, pointer))
        return false;
    FOR_EACH_USE (use, pointer)
        if (!adopt_user(family, pointer, LLVMGetUser(use)))
            return false;
    return true;
}

bool find_family(LLVMValueRef alloca, struct family *family)
{
    *family = (struct family){0};
    return adopt(family, alloca);
}

/* A pointer's type promises nothing, as a kernel may cast any byte's address. So each access gets the alignment that
 * follows from the way to it, if the variables are aligned to MAX_GRANULE. `known` has the least found for a pointer.
 */
static void prove_alignment(struct map *known, LLVMValueRef pointer, uint64_t alignment)
{
    if (LLVMIsAGetElementPtrInst(pointer)) {
        struct offset offset = offset_of(pointer);
        alignment |= offset.constant;
        FOR_EACH (term, offset.terms)
            alignment |= term->scale * known_factor(term->index, &(struct map){0});
        alignment = lowest_bit(alignment);
    }
    uint64_t *least = map_get(known, pointer);
    if (least && *least <= alignment)
        return;
    least = NEW(uint64_t, 1);
    *least = alignment;
    map_put(known, pointer, least);
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use), callee = callee_of(user);
        alignment = *(uint64_t *)map_get(known, pointer); /* which a loop may have lowered by now */
        if (joins_pointers(user))
            prove_alignment(known, user, alignment);
        else if (address_of(user) == pointer)
            LLVMSetAlignment(user, (unsigned)alignment);
        for (unsigned i = 0; callee && !LLVMIsDeclaration(callee) && i < LLVMCountParams(callee); i++)
            if (LLVMGetOperand(user, i) == pointer)
                prove_alignment(known, LLVMGetParam(callee, i), alignment);
    }
}

static unsigned natural_piece(LLVMValueRef access, unsigned limit)
{
    uint64_t multiples = limit | LLVMGetAlignment(access) | size_of(module_of(access), element_of(access));
    return (unsigned)lowest_bit(multiples);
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
    struct family family;
    if (is_interleaved(alloca) || !find_family(alloca, &family))
        return;
    struct map alignments = {0};
    FOR_EACH (variable, family.variables)
        prove_alignment(&alignments, *variable, MAX_GRANULE);
    unsigned granule = choose_granule(family.accesses);
    FOR_EACH (variable, family.variables) {
        if (LLVMGetAlignment(*variable) < granule)
            LLVMSetAlignment(*variable, granule);
        mark_interleaved(*variable);
        if (family.calls.count || family.variables.count > 1)
            set_metadata(*variable, folded_tag, LLVMMDNode(NULL, 0));
    }
    FOR_EACH (call, family.calls)
        mark_interleaved(*call);
    FOR_EACH (access, family.accesses) {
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

bool has_folded_address(LLVMValueRef alloca)
{
    return get_metadata(alloca, folded_tag) != NULL;
}

LLVMValueRef interleaved_array_of(LLVMValueRef access)
{
    LLVMValueRef array = find_array(address_of(access), &(struct map){0});
    return array && !has_folded_address(array) ? array : NULL;
}
