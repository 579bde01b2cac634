/* A warp whose threads index their private arrays differently needs a transaction for each. In shared memory the
 * threads' arrays are interleaved by granules, so that each thread keeps to its own banks. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/cfg.h"
#include "compiler/gpu/arguments.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/private_arrays.h"
#include "util/numbers.h"

enum {
    MOST_MARGIN = 16,
    WEIGHT_OF_ARRAYS = 3,
    MOST_BYTES_PER_THREAD = 416, /* more would leave a multiprocessor too few threads */
    SPARE_BYTES = 8 << 10,       /* beside the most local memory that a launch may ask for */
};

struct move {
    LLVMBuilderRef builder;
    struct map offsets; /* from each pointer to its distance, an i32, from the start of the family's variables */
    unsigned threads, granule;
    uint64_t bytes;   /* of a thread's variables */
    uint64_t margin;  /* after those */
    LLVMValueRef own; /* the thread's first granule */
};

static LLVMValueRef offset_for(struct move *move, LLVMValueRef pointer);

static LLVMValueRef offset_for_phi(struct move *move, LLVMValueRef pointer)
{
    LLVMPositionBuilderBefore(move->builder, pointer);
    LLVMValueRef phi = LLVMBuildPhi(move->builder, LLVMInt32Type(), "");
    map_put(&move->offsets, pointer, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
        LLVMValueRef offset = offset_for(move, LLVMGetIncomingValue(pointer, i));
        LLVMAddIncoming(phi, &offset, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(pointer, i)}, 1);
    }
    return phi;
}

static LLVMValueRef add_indices(LLVMBuilderRef builder, LLVMValueRef sum, struct offset offset)
{
    FOR_EACH (term, offset.terms) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, term->index, LLVMInt32Type(), true, "");
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, index, const_i32((uint32_t)term->scale), ""), "");
    }
    return LLVMBuildAdd(builder, sum, const_i32((uint32_t)offset.constant), "");
}

static LLVMValueRef offset_for(struct move *move, LLVMValueRef pointer)
{
    LLVMValueRef offset = LLVMIsUndef(pointer) ? const_i32(0) : map_get(&move->offsets, pointer);
    if (offset)
        return offset;
    if (LLVMIsAPHINode(pointer))
        return offset_for_phi(move, pointer);
    bool selects = LLVMIsASelectInst(pointer);
    offset = offset_for(move, LLVMGetOperand(pointer, selects));
    LLVMValueRef other = selects ? offset_for(move, LLVMGetOperand(pointer, 2)) : NULL;
    LLVMPositionBuilderBefore(move->builder, pointer);
    if (selects)
        offset = LLVMBuildSelect(move->builder, LLVMGetOperand(pointer, 0), offset, other, "");
    else if (LLVMIsAGetElementPtrInst(pointer))
        offset = add_indices(move->builder, offset, offset_of(pointer));
    map_put(&move->offsets, pointer, offset);
    return offset;
}

/* An index a little outside an array is harmless on other drivers, so it must not leave the thread's part. */
static LLVMValueRef shared_address(const struct move *move, LLVMValueRef offset, uint64_t further, unsigned piece)
{
    LLVMBuilderRef builder = move->builder;
    LLVMValueRef last = const_i32(move->bytes - piece);
    if (piece == move->granule && further <= move->margin) { /* so that neighbours are seen not to overlap */
        offset = LLVMBuildNUWMul(builder, build_minimum(builder, offset, last), const_i32(move->threads), "");
        return build_byte_offset(builder, build_byte_offset(builder, move->own, offset),
                                 const_i32(further * move->threads));
    }
    offset = build_minimum(builder, LLVMBuildAdd(builder, offset, const_i32(further), ""), last);
    LLVMValueRef within = LLVMBuildAnd(builder, offset, const_i32(move->granule - 1), "");
    LLVMValueRef row =
        LLVMBuildNUWMul(builder, LLVMBuildXor(builder, offset, within, ""), const_i32(move->threads), "");
    return build_byte_offset(builder, move->own, LLVMBuildNUWAdd(builder, row, within, ""));
}

/* How far the access lies beyond its struct or element, at which it then points: a short way in whole granules, or 0.
 */
static uint64_t take_field(LLVMValueRef *pointer, unsigned granule)
{
    if (!LLVMIsAGetElementPtrInst(*pointer) || !LLVMIsInBounds(*pointer) ||
        LLVMIsAAllocaInst(LLVMGetOperand(*pointer, 0)))
        return 0;
    struct offset offset = offset_of(*pointer);
    if (offset.terms.count || offset.constant > MOST_MARGIN || offset.constant % granule)
        return 0;
    *pointer = LLVMGetOperand(*pointer, 0);
    return offset.constant;
}

static void move_access(struct move *move, LLVMValueRef access)
{
    LLVMBuilderRef builder = move->builder;
    LLVMValueRef pointer = address_of(access);
    uint64_t field = take_field(&pointer, move->granule);
    LLVMValueRef offset = offset_for(move, pointer);
    LLVMPositionBuilderBefore(builder, access);
    bool stores = LLVMIsAStoreInst(access);
    unsigned bytes = (unsigned)accessed_bytes(access);
    unsigned piece = (unsigned)lowest_bit(move->granule | LLVMGetAlignment(access) | bytes), count = bytes / piece;
    if (count == 1) {
        LLVMSetOperand(access, stores, shared_address(move, offset, field, piece));
        LLVMSetAlignment(access, piece);
        return;
    }
    LLVMTypeRef type = accessed_type(access), piece_type = LLVMIntType(8 * piece);
    bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
    LLVMValueRef pieces = stores ? LLVMGetOperand(access, 0) : LLVMGetPoison(type);
    if (is_pointer)
        pieces = LLVMBuildPtrToInt(builder, pieces, LLVMIntType(8 * bytes), "");
    LLVMTypeRef plain_type = LLVMTypeOf(pieces);
    pieces = LLVMBuildBitCast(builder, pieces, LLVMVectorType(piece_type, count), "");
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address = shared_address(move, offset, field + (uint64_t)i * piece, piece);
        if (stores)
            build_aligned_store(builder, LLVMBuildExtractElement(builder, pieces, const_i32(i), ""), address, piece);
        else /* frozen, so that one which was never written does not spoil the others */
            pieces = LLVMBuildInsertElement(
                builder, pieces, LLVMBuildFreeze(builder, build_aligned_load(builder, piece_type, address, piece), ""),
                const_i32(i), "");
    }
    if (!stores) {
        LLVMValueRef value = LLVMBuildBitCast(builder, pieces, plain_type, "");
        LLVMReplaceAllUsesWith(access, is_pointer ? LLVMBuildIntToPtr(builder, value, type, "") : value);
    }
    LLVMInstructionEraseFromParent(access);
}

static LLVMValueRef build_thread_number(LLVMBuilderRef builder, const uint32_t block[3])
{
    LLVMValueRef number = const_i32(0);
    for (unsigned axis = 3; axis--;)
        if (block[axis] > 1)
            number = LLVMBuildNSWAdd(builder, LLVMBuildNSWMul(builder, number, const_i32(block[axis]), ""),
                                     read_special_register(builder, THREAD_IN_BLOCK, axis), "");
    return number;
}

static uint64_t bytes_of(LLVMValueRef alloca)
{
    return size_of(module_of(alloca), LLVMGetAllocatedType(alloca));
}

static struct move plan_move(const struct family *family, unsigned threads)
{
    uint64_t multiples = ROUND_MULTIPLE;
    FOR_EACH (access, family->accesses)
        multiples |= LLVMGetAlignment(*access) | accessed_bytes(*access);
    struct move move = {.threads = threads, .granule = (unsigned)max_size(lowest_bit(multiples), BANK_BYTES)};
    FOR_EACH (access, family->accesses) {
        uint64_t end = take_field((LLVMValueRef[]){address_of(*access)}, move.granule) + accessed_bytes(*access);
        move.margin = max_size(move.margin, min_size(align_up(end, move.granule) - move.granule, MOST_MARGIN));
    }
    FOR_EACH (variable, family->variables) {
        map_put(&move.offsets, *variable, const_i32(move.bytes));
        move.bytes += align_up(bytes_of(*variable), move.granule);
    }
    return move;
}

static void move_family(struct move *move, const struct family *family, LLVMValueRef entry, const uint32_t block[3],
                        unsigned serial)
{
    LLVMTypeRef type = LLVMArrayType2(LLVMInt8Type(), (move->bytes + move->margin) * move->threads);
    LLVMValueRef array =
        LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(entry), type, arena_format("arrays$%u", serial), SPACE_LOCAL);
    LLVMSetAlignment(array, ROUND_MULTIPLE);
    LLVMSetInitializer(array, LLVMGetUndef(type));
    LLVMSetLinkage(array, LLVMInternalLinkage);
    move->builder = builder_before(gather_variables(entry));
    LLVMValueRef number = build_thread_number(move->builder, block);
    move->own =
        build_byte_offset(move->builder, array, LLVMBuildNSWMul(move->builder, number, const_i32(move->granule), ""));
    FOR_EACH (access, family->accesses)
        move_access(move, *access);
    LLVMDisposeBuilder(move->builder);
}

/* The bytes of shared memory that each thread may still have. */
static uint64_t room_in(const struct item *item, LLVMModuleRef module, unsigned threads)
{
    uint64_t used = 0, most = min_size(MOST_STATIC_SHARED_BYTES - KIB, (uint64_t)threads * MOST_BYTES_PER_THREAD);
    bool is_dynamic = false;
    FOR_EACH_GLOBAL (global, module) {
        uint64_t bytes = space_of(global) == SPACE_LOCAL ? size_of(module, LLVMGlobalGetValueType(global)) : 0;
        used += align_up(bytes, MAX_TYPE_ALIGNMENT);
        is_dynamic |= space_of(global) == SPACE_LOCAL && !bytes;
    }
    if (is_dynamic)
        most = min_size(most, item->uses_group_scratch ? 0 : used + SPARE_BYTES);
    return most > used ? (most - used) / threads : 0;
}

/* Shared memory is taken from the cache, which a kernel that mostly reads global memory needs more. */
static bool leans_on_arrays(LLVMValueRef entry)
{
    const struct cfg *cfg = build_cfg(entry);
    double balance = 0;
    FOR_EACH (block, cfg->order) {
        if (!(*block)->ref)
            continue;
        FOR_EACH_INSTRUCTION (access, (*block)->ref) {
            unsigned space = address_of(access) ? space_of(address_of(access)) : SPACE_LOCAL;
            if (space == SPACE_GLOBAL)
                balance -= block_weight(*block);
            else if (space != SPACE_LOCAL && !LLVMIsAArgument(origin_of(address_of(access))))
                balance += WEIGHT_OF_ARRAYS * block_weight(*block);
        }
    }
    return balance > 0;
}

static bool is_variable_that_fits(LLVMValueRef pointer, uint64_t room)
{
    LLVMValueRef variable = LLVMGetTypeKind(LLVMTypeOf(pointer)) == LLVMPointerTypeKind ? origin_of(pointer) : pointer;
    return LLVMIsAAllocaInst(variable) && bytes_of(variable) <= room;
}

bool share_private_arrays(const struct item *item, LLVMValueRef entry, const struct gpu_kernel *header)
{
    unsigned threads = header->block[0] * header->block[1] * header->block[2];
    uint64_t room = threads && leans_on_arrays(entry) ? room_in(item, LLVMGetGlobalParent(entry), threads) : 0;
    value_list instructions = instructions_of(entry), variables = {0};
    FOR_EACH (instruction, instructions) {
        if (LLVMIsAAllocaInst(*instruction))
            PUSH(variables, *instruction);
        else if (is_memory_intrinsic(*instruction) && (is_variable_that_fits(LLVMGetOperand(*instruction, 0), room) ||
                                                       is_variable_that_fits(LLVMGetOperand(*instruction, 1), room)))
            expand_memory_intrinsic(*instruction);
    }
    unsigned moved = 0;
    FOR_EACH (variable, variables) {
        struct family family;
        if (!find_family(*variable, &family) || family.calls.count || !family.accesses.count)
            continue;
        struct move move = plan_move(&family, threads);
        if (!move.bytes || move.bytes + move.margin > room)
            continue;
        move_family(&move, &family, entry, header->block, moved++);
        room -= move.bytes + move.margin;
    }
    return moved;
}
