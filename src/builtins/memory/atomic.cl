/* The C11 atomics. Every scope is served as the widest. */
#include "builtins/types.h"

/* spir64 claims no lock-free size, but clang emits LLVM's atomic instructions all the same. */
#pragma clang diagnostic ignored "-Watomic-alignment"

#define LIST(...) __VA_ARGS__

/* From the form of a function that takes an order, the form that also takes a scope and the one that takes neither. */
#define DEFINE_OTHER_FORMS(result, name, parameters, arguments)                                                        \
    BUILTIN result name##_explicit(LIST parameters, memory_order order, memory_scope scope)                            \
    {                                                                                                                  \
        return name##_explicit(LIST arguments, order);                                                                 \
    }                                                                                                                  \
    BUILTIN result name(LIST parameters)                                                                               \
    {                                                                                                                  \
        return name##_explicit(LIST arguments, memory_order_seq_cst);                                                  \
    }

#define DEFINE_ORDERED(result, name, parameters, arguments, value)                                                     \
    BUILTIN result name##_explicit(LIST parameters, memory_order order)                                                \
    {                                                                                                                  \
        return value;                                                                                                  \
    }                                                                                                                  \
    DEFINE_OTHER_FORMS(result, name, parameters, arguments)

/* Loads, stores and exchanges move bits, so floating-point objects share the integers' instructions. */
#define BITS(type, value) __builtin_astype(value, UNSIGNED_OF(type))
#define BITS_AT(type, space, pointer) ((space UNSIGNED_OF(type) *)pointer)
#define OBJECT(type, space) volatile space atomic_##type *object

#define DEFINE_COMPARE_EXCHANGE(name, type, space, expected_space)                                                     \
    BUILTIN bool name##_explicit(OBJECT(type, space), expected_space type *expected, type desired,                     \
                                 memory_order success, memory_order failure)                                           \
    {                                                                                                                  \
        typedef UNSIGNED_OF(type) bits;                                                                                \
        bits wanted = BITS(type, *expected);                                                                           \
        bits found = compare_exchange(BITS_AT(type, space, object), wanted, BITS(type, desired), success, failure);    \
        if (found != wanted)                                                                                           \
            *expected = as_##type(found);                                                                              \
        return found == wanted;                                                                                        \
    }                                                                                                                  \
    BUILTIN bool name##_explicit(OBJECT(type, space), expected_space type *expected, type desired,                     \
                                 memory_order success, memory_order failure, memory_scope scope)                       \
    {                                                                                                                  \
        return name##_explicit(object, expected, desired, success, failure);                                           \
    }                                                                                                                  \
    BUILTIN bool name(OBJECT(type, space), expected_space type *expected, type desired)                                \
    {                                                                                                                  \
        return name##_explicit(object, expected, desired, memory_order_seq_cst, memory_order_seq_cst);                 \
    }

#define DEFINE_COMPARE_EXCHANGES(type, space, expected_space)                                                          \
    DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_strong, type, space, expected_space)                               \
    DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_weak, type, space, expected_space)

/* Of the many pairs of orders, the weakest and the strongest serve for all. */
#define DEFINE_COMPARE_EXCHANGE_HELPER(type, space)                                                                    \
    HELPER type compare_exchange(space type *object, type expected, type desired, memory_order success,                \
                                 memory_order failure)                                                                 \
    {                                                                                                                  \
        if (success == memory_order_relaxed && failure == memory_order_relaxed)                                        \
            __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);        \
        else                                                                                                           \
            __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);        \
        return expected;                                                                                               \
    }

/* A generic object goes with a generic `expected`, and a named one with any named one. */
#define FOR_EXPECTED_generic(DEFINE, type, space) DEFINE(type, space, generic)
#define FOR_EXPECTED_global(DEFINE, type, space)                                                                       \
    DEFINE(type, space, global) DEFINE(type, space, local) DEFINE(type, space, private)
#define FOR_EXPECTED_local FOR_EXPECTED_global

#define DEFINE_MOVES(type, space)                                                                                      \
    DEFINE_ORDERED(type, atomic_load, (OBJECT(type, space)), (object),                                                 \
                   as_##type(__atomic_load_n(BITS_AT(type, space, object), order)))                                    \
    DEFINE_ORDERED(void, atomic_store, (OBJECT(type, space), type value), (object, value),                             \
                   __atomic_store_n(BITS_AT(type, space, object), BITS(type, value), order))                           \
    DEFINE_ORDERED(type, atomic_exchange, (OBJECT(type, space), type value), (object, value),                          \
                   as_##type(__atomic_exchange_n(BITS_AT(type, space, object), BITS(type, value), order)))

#define DEFINE_ACCESSES(type, space)                                                                                   \
    BUILTIN void atomic_init(OBJECT(type, space), type value)                                                          \
    {                                                                                                                  \
        *(space type *)object = value;                                                                                 \
    }                                                                                                                  \
    DEFINE_MOVES(type, space)                                                                                          \
    FOR_EXPECTED_##space(DEFINE_COMPARE_EXCHANGES, type, space)

#define DEFINE_FETCH(operation, type, operand_type, space)                                                             \
    DEFINE_ORDERED(type, atomic_fetch_##operation, (OBJECT(type, space), operand_type operand), (object, operand),     \
                   __atomic_fetch_##operation((space type *)object, operand, order))

#define DEFINE_ARITHMETIC(type, space)                                                                                 \
    DEFINE_FETCH(add, type, type, space)                                                                               \
    DEFINE_FETCH(sub, type, type, space)                                                                               \
    DEFINE_FETCH(min, type, type, space)                                                                               \
    DEFINE_FETCH(max, type, type, space)

#define DEFINE_INTEGER_ATOMICS(type, space)                                                                            \
    DEFINE_ACCESSES(type, space)                                                                                       \
    DEFINE_ARITHMETIC(type, space)                                                                                     \
    DEFINE_FETCH(and, type, type, space)                                                                               \
    DEFINE_FETCH(or, type, type, space)                                                                                \
    DEFINE_FETCH(xor, type, type, space)

/* Without its full header, clang declares these with the wrong type of value. */
#define DEFINE_HALF_STORE(name, space, order, ...)                                                                     \
    BUILTIN void name(OBJECT(half, space), atomic_half value, ##__VA_ARGS__)                                           \
    {                                                                                                                  \
        __atomic_store_n(BITS_AT(half, space, object), *(private ushort *)&value, order);                              \
    }

#define DEFINE_FOR_SPACE(space)                                                                                        \
    DEFINE_COMPARE_EXCHANGE_HELPER(uint, space)                                                                        \
    DEFINE_COMPARE_EXCHANGE_HELPER(ulong, space)                                                                       \
    DEFINE_INTEGER_ATOMICS(int, space)                                                                                 \
    DEFINE_INTEGER_ATOMICS(uint, space)                                                                                \
    DEFINE_INTEGER_ATOMICS(long, space)                                                                                \
    DEFINE_INTEGER_ATOMICS(ulong, space)                                                                               \
    DEFINE_ACCESSES(float, space)                                                                                      \
    DEFINE_ACCESSES(double, space)                                                                                     \
    DEFINE_MOVES(half, space)                                                                                          \
    DEFINE_HALF_STORE(atomic_store, space, memory_order_seq_cst)                                                       \
    DEFINE_HALF_STORE(atomic_store_explicit, space, order, memory_order order)                                         \
    DEFINE_HALF_STORE(atomic_store_explicit, space, order, memory_order order, memory_scope scope)                     \
    FOR_FLOATING_TYPES(DEFINE_ARITHMETIC, space)                                                                       \
    /* An atomic_uintptr_t moves by a ptrdiff_t. */                                                                    \
    DEFINE_FETCH(add, ulong, long, space)                                                                              \
    DEFINE_FETCH(sub, ulong, long, space)                                                                              \
    DEFINE_ORDERED(bool, atomic_flag_test_and_set, (OBJECT(flag, space)), (object),                                    \
                   atomic_exchange_explicit(object, 1, order))                                                         \
    DEFINE_ORDERED(void, atomic_flag_clear, (OBJECT(flag, space)), (object), atomic_store_explicit(object, 0, order))

DEFINE_FOR_SPACE(global)
DEFINE_FOR_SPACE(local)
DEFINE_FOR_SPACE(generic)
