/* From generic pointers to named address spaces. clang turns a call of to_global into one of __to_global. */
#include "abi/primitives.h"
#include "builtins/types.h"

enum { SPACE_PRIVATE = 0, SPACE_GLOBAL = 1, SPACE_LOCAL = 3 };

#define DEFINE_CAST(space, number)                                                                                     \
    space void *__to_##space(generic void *pointer)                                                                    \
    {                                                                                                                  \
        return __clarion_address_space((ulong)pointer) == number ? (space void *)pointer : (space void *)0;            \
    }

DEFINE_CAST(private, SPACE_PRIVATE)
DEFINE_CAST(global, SPACE_GLOBAL)
DEFINE_CAST(local, SPACE_LOCAL)

BUILTIN cl_mem_fence_flags get_fence(const generic void *pointer)
{
    return __clarion_address_space((ulong)pointer) == SPACE_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void *pointer)
{
    return get_fence((const generic void *)pointer);
}
