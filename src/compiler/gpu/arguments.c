#include "compiler/gpu/arguments.h"

#include "abi/image.h"
#include "util/numbers.h"

#include <stddef.h>

struct provider {
    const struct item *item;
    struct gpu_kernel *header;
    LLVMBuilderRef builder;
    LLVMValueRef block; /* of arguments */
    LLVMValueRef *values;
    struct share share;
    LLVMValueRef shared, shared_used;
    uint64_t static_bytes;
};

static LLVMValueRef add_shared_array(const struct provider *provider, uint64_t bytes, unsigned alignment)
{
    LLVMTypeRef type = LLVMArrayType2(LLVMInt8Type(), bytes);
    LLVMValueRef array = LLVMAddGlobalInAddressSpace(provider->item->kernel->module, type, "local", SPACE_LOCAL);
    LLVMSetAlignment(array, alignment);
    if (bytes) {
        LLVMSetInitializer(array, LLVMGetUndef(type));
        LLVMSetLinkage(array, LLVMInternalLinkage);
    }
    return array;
}

static LLVMValueRef own_part(const struct provider *provider, LLVMValueRef start, LLVMValueRef stride)
{
    if (provider->share.groups == 1)
        return start;
    return build_byte_offset(provider->builder, start,
                             LLVMBuildNSWMul(provider->builder, provider->share.group, stride, ""));
}

/* Groups that share a warp start in different banks. With a power of two, banks/banks.h can do better. */
static uint64_t stride_of_groups(struct share share, uint64_t bytes, unsigned alignment)
{
    if (share.groups > 1 && share.threads < WARP_SIZE && !is_power_of_two(bytes) && bytes > BANK_ROW_BYTES)
        bytes = align_up(bytes, BANK_ROW_BYTES) + (uint64_t)share.threads * BANK_BYTES;
    return align_up(bytes, alignment);
}

static LLVMValueRef take_dynamic_shared(struct provider *provider, LLVMValueRef bytes)
{
    LLVMBuilderRef builder = provider->builder;
    if (!provider->shared)
        provider->shared = add_shared_array(provider, 0, MAX_TYPE_ALIGNMENT);
    LLVMValueRef start = build_byte_offset(builder, provider->shared, provider->shared_used);
    bytes = LLVMBuildAdd(builder, bytes, const_i32(MAX_TYPE_ALIGNMENT - 1), "");
    bytes = LLVMBuildAnd(builder, bytes, const_i32(~(MAX_TYPE_ALIGNMENT - 1U)), "");
    provider->shared_used = LLVMBuildNSWAdd(builder, provider->shared_used,
                                            LLVMBuildNSWMul(builder, bytes, const_i32(provider->share.groups), ""), "");
    return own_part(provider, start, bytes);
}

static LLVMValueRef take_shared(struct provider *provider, uint64_t bytes, unsigned alignment)
{
    uint64_t stride = stride_of_groups(provider->share, bytes, alignment);
    provider->static_bytes += provider->share.groups * stride + alignment;
    if (bytes && provider->static_bytes <= MOST_STATIC_SHARED_BYTES) {
        LLVMValueRef array = add_shared_array(provider, (provider->share.groups - 1) * stride + bytes, alignment);
        return own_part(provider, array, const_i32(stride));
    }
    provider->header->shared_bytes += (uint32_t)align_up(bytes, MAX_TYPE_ALIGNMENT);
    return take_dynamic_shared(provider, const_i32(bytes));
}

static void provide_local_variables(struct provider *provider)
{
    const struct item *item = provider->item;
    LLVMValueRef *value = provider->values + ITEM_FIRST_ARGUMENT + item->kernel->metadata.argument_count;
    FOR_EACH (variable, item->local_variables)
        *value++ = take_shared(provider, variable->bytes, (unsigned)max_size(variable->alignment, ROUND_MULTIPLE));
}

static LLVMValueRef provide_argument(struct provider *provider, unsigned index)
{
    LLVMBuilderRef builder = provider->builder;
    const struct argument_metadata *argument = &provider->item->kernel->arguments[index];
    LLVMTypeRef type = provider->item->parameter_types[ITEM_FIRST_ARGUMENT + index];
    LLVMValueRef slot = build_byte_offset(builder, provider->block, const_i64(argument->offset));
    unsigned alignment = (unsigned)lowest_bit(argument->offset | PARAMETER_ALIGNMENT);
    bool is_round = index < 64 && provider->item->variant->round_arguments >> index & 1;
    LLVMValueRef value;
    switch (argument->kind) {
    case ARGUMENT_BUFFER:
        value = LLVMBuildLoad2(builder, pointer_type(SPACE_GLOBAL), slot, "");
        if (is_round)
            set_metadata(value, "align", LLVMMDNode((LLVMValueRef[]){const_i64(ROUND_MULTIPLE)}, 1));
        return LLVMBuildAddrSpaceCast(builder, value, type, "");
    case ARGUMENT_LOCAL:
        if (known_local_bytes(provider->item->variant, index))
            return take_shared(provider, known_local_bytes(provider->item->variant, index), MAX_TYPE_ALIGNMENT);
        return take_dynamic_shared(provider, LLVMBuildLoad2(builder, LLVMInt32Type(), slot, ""));
    case ARGUMENT_SAMPLER: return LLVMBuildZExt(builder, LLVMBuildLoad2(builder, LLVMInt32Type(), slot, ""), type, "");
    case ARGUMENT_IMAGE:
        slot = build_byte_offset(builder, slot, const_i64(offsetof(struct image_descriptor, format)));
        value = LLVMBuildZExt(builder, LLVMBuildLoad2(builder, LLVMInt32Type(), slot, ""), type, "");
        value = LLVMBuildShl(builder, value, const_i64(IMAGE_HANDLE_FORMAT_SHIFT), "");
        return LLVMBuildOr(builder, value, const_i64(argument->offset), "");
    default:
        if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) /* a structure */
            return LLVMBuildAddrSpaceCast(builder, slot, type, "");
        value = build_aligned_load(builder, type, slot, alignment);
        is_round &= LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
        return is_round ? LLVMBuildAnd(builder, value, LLVMConstInt(type, -(uint64_t)ROUND_MULTIPLE, true), "") : value;
    }
}

void provide_arguments(const struct item *item, LLVMBuilderRef builder, LLVMValueRef *values, struct share share,
                       struct gpu_kernel *header)
{
    struct provider provider = {item, header, builder, .values = values, .share = share, .shared_used = const_i32(0)};
    if (item->kernel->metadata.argument_block_size) {
        provider.block = LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)), 1);
        values[ITEM_ARGUMENTS] = LLVMBuildAddrSpaceCast(builder, provider.block, pointer_type(SPACE_CONSTANT), "");
    }
    provide_local_variables(&provider);
    for (unsigned i = 0; i < item->kernel->metadata.argument_count; i++)
        values[ITEM_FIRST_ARGUMENT + i] = provide_argument(&provider, i);
    if (item->uses_group_scratch) {
        values[ITEM_GROUP_SCRATCH] = take_dynamic_shared(&provider, const_i32(0));
        header->shared_bytes += sizeof(uint64_t);
        header->shared_bytes_per_item = sizeof(uint64_t);
    }
}
