/* Each object is a type of LLVM's type-based analysis, where two types overlap only if one descends from the other:
 *
 *   memory ─┬─ unchanging             the distinct buffers that are only read
 *           └─ changing ─┬─ a distinct buffer, ...
 *                        ├─ the other buffers
 *                        └─ local ─── a local variable or argument, ...
 *
 * Atomic and volatile accesses are to all that is changing, so that they keep their order. */
#include "compiler/passes/objects.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/origins.h"
#include "compiler/support/map.h"

#include <string.h>

struct types {
    LLVMValueRef changing, local;
    struct map of_objects, of_origins;
};

static LLVMValueRef new_type(const char *name, LLVMValueRef parent)
{
    LLVMValueRef operands[] = {LLVMMDString(name, (unsigned)strlen(name)), parent, const_i64(0)};
    return LLVMMDNode(operands, parent ? 3 : 1);
}

static struct types make_types(const struct item *item)
{
    LLVMValueRef memory = new_type("memory", new_type("objects", NULL)), changing = new_type("changing", memory);
    LLVMValueRef unchanging = new_type("unchanging", memory), others = new_type("other buffers", changing);
    struct types types = {changing, new_type("local", changing), {0}, {0}};
    for (unsigned i = 0; ITEM_FIRST_ARGUMENT + i < item->parameter_count; i++) {
        LLVMValueRef object = LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + i);
        const char *name = arena_format("object %u", i);
        if (i >= item->kernel->metadata.argument_count || item->kernel->arguments[i].kind == ARGUMENT_LOCAL)
            map_put(&types.of_objects, object, new_type(name, types.local));
        else if (item->kernel->arguments[i].kind == ARGUMENT_BUFFER && !is_distinct_buffer(item, i))
            map_put(&types.of_objects, object, others);
        else if (item->kernel->arguments[i].kind == ARGUMENT_BUFFER)
            map_put(&types.of_objects, object, is_only_read(object) ? unchanging : new_type(name, changing));
    }
    return types;
}

/* Null if it may be anywhere. */
static LLVMValueRef type_of_pointer(struct types *types, LLVMValueRef pointer)
{
    LLVMValueRef start = origin_of(pointer);
    LLVMValueRef object = map_get(&types->of_origins, start);
    if (!object) {
        value_list origins = origins_of(start);
        object = origins.count == 1 ? origins.items[0] : start;
        map_put(&types->of_origins, start, object);
    }
    LLVMValueRef type = map_get(&types->of_objects, object);
    return type || space_reached_by(pointer) != SPACE_LOCAL ? type : types->local;
}

void tell_objects_apart(const struct item *item)
{
    struct types types = make_types(item);
    FOR_EACH_INSTRUCTION_IN (access, item->function) {
        LLVMValueRef type = address_of(access) ? type_of_pointer(&types, address_of(access)) : NULL;
        if (type && (is_atomic(access) || LLVMGetVolatile(access)))
            type = types.changing;
        if (type)
            set_metadata(access, "tbaa", LLVMMDNode((LLVMValueRef[]){type, type, const_i64(0)}, 3));
    }
}
