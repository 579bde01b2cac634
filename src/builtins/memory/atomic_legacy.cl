/* The atomics of OpenCL C 1.x, which are relaxed. */
#include "builtins/types.h"

/* spir64 claims no lock-free size, but clang emits LLVM's atomic instructions all the same. */
#pragma clang diagnostic ignored "-Watomic-alignment"

#define DEFINE_UPDATE(name, operation, type, space)                                                                    \
    BUILTIN type name(volatile space type *object, type operand)                                                       \
    {                                                                                                                  \
        return operation((space type *)object, operand, memory_order_relaxed);                                         \
    }

#define DEFINE_ATOMICS(prefix, type, space)                                                                            \
    DEFINE_UPDATE(prefix##_add, __atomic_fetch_add, type, space)                                                       \
    DEFINE_UPDATE(prefix##_sub, __atomic_fetch_sub, type, space)                                                       \
    DEFINE_UPDATE(prefix##_min, __atomic_fetch_min, type, space)                                                       \
    DEFINE_UPDATE(prefix##_max, __atomic_fetch_max, type, space)                                                       \
    DEFINE_UPDATE(prefix##_and, __atomic_fetch_and, type, space)                                                       \
    DEFINE_UPDATE(prefix##_or, __atomic_fetch_or, type, space)                                                         \
    DEFINE_UPDATE(prefix##_xor, __atomic_fetch_xor, type, space)                                                       \
    DEFINE_UPDATE(prefix##_xchg, __atomic_exchange_n, type, space)                                                     \
    BUILTIN type prefix##_inc(volatile space type *object)                                                             \
    {                                                                                                                  \
        return prefix##_add(object, (type)1);                                                                          \
    }                                                                                                                  \
    BUILTIN type prefix##_dec(volatile space type *object)                                                             \
    {                                                                                                                  \
        return prefix##_sub(object, (type)1);                                                                          \
    }                                                                                                                  \
    BUILTIN type prefix##_cmpxchg(volatile space type *object, type expected, type desired)                            \
    {                                                                                                                  \
        __atomic_compare_exchange_n((space type *)object, &expected, desired, false, memory_order_relaxed,             \
                                    memory_order_relaxed);                                                             \
        return expected;                                                                                               \
    }

#define DEFINE_FOR_SPACE(space)                                                                                        \
    DEFINE_ATOMICS(atomic, int, space)                                                                                 \
    DEFINE_ATOMICS(atomic, uint, space)                                                                                \
    DEFINE_ATOMICS(atom, int, space)                                                                                   \
    DEFINE_ATOMICS(atom, uint, space)                                                                                  \
    DEFINE_ATOMICS(atom, long, space)                                                                                  \
    DEFINE_ATOMICS(atom, ulong, space)                                                                                 \
    BUILTIN float atomic_xchg(volatile space float *object, float operand)                                             \
    {                                                                                                                  \
        return as_float(atomic_xchg((volatile space uint *)object, as_uint(operand)));                                 \
    }

DEFINE_FOR_SPACE(global)
DEFINE_FOR_SPACE(local)
