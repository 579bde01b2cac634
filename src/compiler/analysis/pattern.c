#include "compiler/analysis/pattern.h"

#include "compiler/analysis/access.h"

const struct shape *shapes_along(const struct item *item, unsigned dimension)
{
    unsigned count = item->parameter_count;
    struct shape *shapes = NEW(struct shape, count);
    for (unsigned i = 0; i < count; i++)
        shapes[i] = strided_shape(i == ITEM_LANE || i == ITEM_LOCAL_ID + dimension ||
                                  (i == ITEM_GLOBAL_ID + dimension && !item->is_flat));
    return shapes;
}

struct divergence *analyse_along(const struct item *item, unsigned dimension, unsigned width, bool may_bail)
{
    return analyse_divergence(item->function,
                              (struct divergence_options){shapes_along(item, dimension), width, may_bail});
}

struct divergence *analyse_across_group(LLVMValueRef function)
{
    struct shape *parameters = NEW(struct shape, LLVMCountParams(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        parameters[i] = i < ITEM_REGION ? VARYING_SHAPE : UNIFORM_SHAPE;
    return analyse_divergence(function, (struct divergence_options){.parameters = parameters});
}

enum access_pattern pattern_of(const struct divergence *divergence, LLVMValueRef access)
{
    struct shape address = shape_of(divergence, address_of(access));
    int64_t size = (int64_t)size_of(module_of(access), accessed_type(access));
    if (is_interleaved(access))
        return is_uniform(address) ? PATTERN_CONTIGUOUS : PATTERN_SCATTERED;
    if (address.kind != SHAPE_LINEAR)
        return PATTERN_SCATTERED;
    if (has_stride(address, 0))
        return PATTERN_UNIFORM;
    return has_stride(address, size) || has_stride(address, -size) ? PATTERN_CONTIGUOUS : PATTERN_STRIDED;
}
