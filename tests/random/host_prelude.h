/* Enough of OpenCL C, in clang's C, to run a random kernel on the host one work-item at a time. reference.c puts this
 * before the kernels' source, and adds the vector types and their conversions. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong, size_t;

/* As in reference.c. */
struct work_item {
    size_t global_size[3], global_offset[3], group_count[3], group_id[3], local_size[3], local_id[3], global_id[3];
    size_t member, member_count;
    void (*wait)(int place);
} *current_item;

#define kernel
#define global
#define local
#define private
#define constant const
#define __local static
#define reqd_work_group_size(...)

#define get_global_size(dimension) current_item->global_size[dimension]
#define get_global_offset(dimension) current_item->global_offset[dimension]
#define get_global_id(dimension) current_item->global_id[dimension]
#define get_num_groups(dimension) current_item->group_count[dimension]
#define get_group_id(dimension) current_item->group_id[dimension]
#define get_local_size(dimension) current_item->local_size[dimension]
#define get_local_id(dimension) current_item->local_id[dimension]
#define barrier(flags) current_item->wait(__COUNTER__)

static uint combine(uint value, size_t count, int is_sum, int place)
{
    static uint values[4096];
    values[current_item->member] = value;
    current_item->wait(place);
    uint result = 0;
    for (size_t i = 0; i < count; i++)
        result = is_sum ? result + values[i] : __builtin_elementwise_max(result, values[i]);
    current_item->wait(place);
    return result;
}

#define work_group_reduce_add(value) combine(value, current_item->member_count, 1, __COUNTER__)
#define work_group_reduce_max(value) combine(value, current_item->member_count, 0, __COUNTER__)
#define work_group_scan_inclusive_add(value) combine(value, current_item->member + 1, 1, __COUNTER__)
#define work_group_scan_exclusive_max(value) combine(value, current_item->member, 0, __COUNTER__)

#define atomic_add(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_RELAXED)
#define atomic_sub(pointer, value) __atomic_fetch_sub(pointer, value, __ATOMIC_RELAXED)
#define atomic_min(pointer, value) __atomic_fetch_min(pointer, value, __ATOMIC_RELAXED)
#define atomic_max(pointer, value) __atomic_fetch_max(pointer, value, __ATOMIC_RELAXED)
#define atomic_and(pointer, value) __atomic_fetch_and(pointer, value, __ATOMIC_RELAXED)
#define atomic_or(pointer, value) __atomic_fetch_or(pointer, value, __ATOMIC_RELAXED)
#define atomic_xor(pointer, value) __atomic_fetch_xor(pointer, value, __ATOMIC_RELAXED)
#define atomic_xchg(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_RELAXED)
#define atomic_inc(pointer) atomic_add(pointer, 1)
#define atomic_cmpxchg __sync_val_compare_and_swap

/* Clang's builtins tell apart two spellings of one type. */
#define WITH_ONE_TYPE(builtin, first, second)                                                                          \
    ({                                                                                                                 \
        __auto_type one = (first);                                                                                     \
        __typeof__(one) other = (second);                                                                              \
        builtin(one, other);                                                                                           \
    })

#define min(first, second) WITH_ONE_TYPE(__builtin_elementwise_min, first, second)
#define max(first, second) WITH_ONE_TYPE(__builtin_elementwise_max, first, second)
#define fmin min
#define fabs __builtin_elementwise_abs
#define sqrt __builtin_elementwise_sqrt
#define floor __builtin_elementwise_floor
#define fma(first, second, third)                                                                                      \
    ({                                                                                                                 \
        __auto_type one = (first);                                                                                     \
        __typeof__(one) other = (second), addend = (third);                                                            \
        __builtin_elementwise_fma(one, other, addend);                                                                 \
    })
#define any(vector) (__builtin_reduce_or(vector) != 0)
#define all(vector) (__builtin_reduce_and(vector) != 0)

#define VECTOR_OF(scalar, lanes) scalar __attribute__((ext_vector_type(lanes)))

#define REINTERPRET(type, value)                                                                                       \
    ({                                                                                                                 \
        __auto_type from = (value);                                                                                    \
        type to;                                                                                                       \
        _Static_assert(sizeof from == sizeof to, "as_" #type);                                                         \
        __builtin_memcpy(&to, &from, sizeof to);                                                                       \
        to;                                                                                                            \
    })

#define VECTOR_LOAD(lanes, offset, pointer)                                                                            \
    ({                                                                                                                 \
        __auto_type first = (pointer) + (size_t)(offset) * lanes;                                                      \
        typedef VECTOR_OF(__typeof_unqual__(*first), lanes) vector;                                                    \
        vector loaded = 0;                                                                                             \
        __builtin_memcpy(&loaded, first, lanes * sizeof *first);                                                       \
        loaded;                                                                                                        \
    })

#define VECTOR_STORE(lanes, value, offset, pointer)                                                                    \
    ({                                                                                                                 \
        __auto_type stored = (value);                                                                                  \
        __builtin_memcpy((pointer) + (size_t)(offset) * lanes, &stored, lanes * sizeof stored.s0);                     \
    })

/* Scalars go through vectors of one lane, which C does not promote to int. */
#define DEFINE_INTEGER_FUNCTIONS(type, scalar, unsigned_scalar, lanes)                                                 \
    static __attribute__((overloadable)) type add_sat(type one, type other)                                            \
    {                                                                                                                  \
        typedef VECTOR_OF(scalar, lanes) vector;                                                                       \
        return REINTERPRET(type, __builtin_elementwise_add_sat((vector)one, (vector)other));                           \
    }                                                                                                                  \
    static __attribute__((overloadable)) type rotate(type value, type count)                                           \
    {                                                                                                                  \
        typedef VECTOR_OF(unsigned_scalar, lanes) vector;                                                              \
        vector bits = REINTERPRET(vector, value), left = REINTERPRET(vector, count), mask = 8 * sizeof(scalar) - 1;    \
        return REINTERPRET(type, bits << (left & mask) | bits >> (-left & mask));                                      \
    }
