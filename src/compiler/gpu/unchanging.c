#include "compiler/gpu/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/origins.h"
#include "compiler/support/map.h"

static bool comes_only_from(LLVMValueRef pointer, const struct map *sources)
{
    value_list origins = origins_of(pointer);
    FOR_EACH (origin, origins)
        if (!map_get(sources, *origin) && !(LLVMIsAGlobalVariable(*origin) && LLVMIsGlobalConstant(*origin)))
            return false;
    return true;
}

void mark_unchanging_loads(const struct item *item)
{
    struct map buffers = {0};
    for (unsigned i = 0; i < item->kernel->metadata.argument_count; i++) {
        LLVMValueRef buffer = LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i);
        if (item->kernel->arguments[i].kind == ARGUMENT_BUFFER &&
            (space_of(buffer) == SPACE_CONSTANT || (is_distinct_buffer(item, i) && is_only_read(buffer))))
            set_add(&buffers, buffer);
    }
    FOR_EACH_INSTRUCTION_IN (load, item->function)
        if (is_plain_load(load) && comes_only_from(address_of(load), &buffers))
            set_metadata(load, "invariant.load", LLVMMDNode(NULL, 0));
}
