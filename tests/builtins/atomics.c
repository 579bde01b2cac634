/* Atomics under contention, and the casts from generic pointers. */
#include "support/harness.h"

#include <inttypes.h>

enum { GROUP = 50, ITEMS = 40 * GROUP };
enum { ADD, SUB, INC, DEC, MIN, MAX, AND, OR, XOR, SWAP, SWAPPED_OUT, COMPARE, CELLS };

#define GROUPS RANGE(.global = {ITEMS}, .local = {GROUP})

/* Each operation has a cell in global memory, and one in each group's local memory. RETRY adds by compare-and-swap. */
static const char updates[] =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "#define UPDATE(c) ADD(c, x); SUB(c + 1, x); INC(c + 2); DEC(c + 3); OP(min)(c + 4, x); OP(max)(c + 5, x);"
    "    OP(and)(c + 6, x | 0x505); OP(or)(c + 7, x & 0xa0a); OP(xor)(c + 8, x); ADD(c + 10, SWAP(c + 9, x));"
    "    RETRY(c + 11)\n"
    "#define ADD OP(add)\n"
    "#define SUB OP(sub)\n"
    "kernel void k(global T *in, global CELL *shared, global T *per_group) {"
    "    local CELL cells[12];"
    "    T x = in[get_global_id(0)];"
    "    if (get_local_id(0) < 12) ((local T *)cells)[get_local_id(0)] = per_group[get_global_id(0)];"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    UPDATE(shared) UPDATE(cells)"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    if (get_local_id(0) < 12) per_group[get_global_id(0)] = ((local T *)cells)[get_local_id(0)];"
    "}";

static const char legacy[] = "#define CELL T\n"
                             "#define JOIN(prefix, name) prefix##_##name\n"
                             "#define NAME(prefix, name) JOIN(prefix, name)\n"
                             "#define OP(name) NAME(PREFIX, name)\n"
                             "#define INC OP(inc)\n"
                             "#define DEC OP(dec)\n"
                             "#define SWAP OP(xchg)\n"
                             "#define RETRY(c) for (T old = 0, seen; (seen = OP(cmpxchg)(c, old, old + x)) != old;)"
                             "    old = seen;\n";

static const char c11[] =
    "#define OP(name) atomic_fetch_##name\n"
    "#define INC(c) atomic_fetch_add_explicit(c, (T)1, memory_order_relaxed)\n"
    "#define DEC(c) atomic_fetch_sub_explicit(c, (T)1, memory_order_acq_rel, memory_scope_device)\n"
    "#define SWAP(c, x) atomic_exchange_explicit(c, x, memory_order_release)\n"
    "#define RETRY(c) for (T old = atomic_load(c);"
    "    !atomic_compare_exchange_weak(c, &old, old + x););\n";

struct integer_type {
    const char *name;
    size_t size;
    bool is_signed;
};

static cl_long element(struct integer_type type, const void *array, size_t index)
{
    if (type.size == sizeof(cl_long))
        return ((const cl_long *)array)[index];
    return type.is_signed ? (cl_long)((const cl_int *)array)[index] : (cl_long)((const cl_uint *)array)[index];
}

static void set_element(struct integer_type type, void *array, size_t index, cl_long value)
{
    memcpy((char *)array + index * type.size, &value, type.size);
}

static bool is_less(struct integer_type type, cl_long left, cl_long right)
{
    return type.is_signed ? left < right : (cl_ulong)left < (cl_ulong)right;
}

static const cl_long first_values[CELLS] = {[MIN] = 7, [MAX] = 7, [AND] = -1};

static void check_cells(struct integer_type type, const char *cells, const char *in, size_t count)
{
    cl_long expected[CELLS];
    memcpy(expected, first_values, sizeof expected);
    for (size_t item = 0; item < count; item++) {
        cl_long x = element(type, in, item);
        expected[ADD] += x;
        expected[MIN] = is_less(type, x, expected[MIN]) ? x : expected[MIN];
        expected[MAX] = is_less(type, expected[MAX], x) ? x : expected[MAX];
        expected[AND] &= x | 0x505;
        expected[OR] |= x & 0xa0a;
        expected[XOR] ^= x;
    }
    expected[SUB] = -expected[ADD];
    expected[INC] = (cl_long)count;
    expected[DEC] = -(cl_long)count;
    expected[COMPARE] = expected[ADD];
    /* In any order, each value is swapped out once or stays. */
    expected[SWAP] = element(type, cells, SWAP);
    expected[SWAPPED_OUT] = expected[ADD] - expected[SWAP];
    for (size_t cell = 0; cell < CELLS; cell++)
        if (memcmp(cells + cell * type.size, &expected[cell], type.size) != 0)
            FAIL("%s cell %zu is %" PRId64 ", not %" PRId64, type.name, cell, element(type, cells, cell),
                 expected[cell]);
}

static void check_updates(struct fixture *cl, const char *dialect, struct integer_type type, const char *options)
{
    size_t bytes = ITEMS * type.size;
    char *in = allocate(cl, bytes), *shared = allocate(cl, CELLS * type.size), *per_group = allocate(cl, bytes);
    for (size_t item = 0; item < ITEMS; item++) {
        set_element(type, in, item, ((cl_long)(item * 7919 % 1009) - 500) * 0x100000003);
        if (item % GROUP < CELLS)
            set_element(type, per_group, item, first_values[item % GROUP]);
    }
    memcpy(shared, per_group, CELLS * type.size);
    cl_kernel kernel =
        build_kernel(cl, format_text(cl, "%s%s", dialect, updates), format_text(cl, "-DT=%s %s", type.name, options));
    LAUNCH(cl, kernel, GROUPS, IN_BYTES(in, bytes), IN_OUT_BYTES(shared, CELLS * type.size),
           IN_OUT_BYTES(per_group, bytes));
    check_cells(type, shared, in, ITEMS);
    for (size_t first = 0; first < bytes; first += GROUP * type.size)
        check_cells(type, per_group + first, in + first, GROUP);
}

TEST(legacy_atomics_lose_no_update)
{
    check_updates(cl, legacy, (struct integer_type){"int", 4, true}, "-DPREFIX=atomic");
    check_updates(cl, legacy, (struct integer_type){"ulong", 8, false}, "-DPREFIX=atom");
}

TEST(c11_atomics_lose_no_update)
{
    check_updates(cl, c11, (struct integer_type){"uint", 4, false}, "-cl-std=CL3.0 -DCELL=atomic_uint");
    check_updates(cl, c11, (struct integer_type){"long", 8, true}, "-cl-std=CL3.0 -DCELL=atomic_long");
}

TEST(floating_atomics_compare_bits)
{
    const char *source = "kernel void k(global atomic_float *cells, global float *out) {"
                         "    float expected = 0.0f;"
                         "    atomic_init(cells, -0.0f);"
                         "    out[0] = atomic_compare_exchange_strong(cells, &expected, 1.0f);"
                         "    out[1] = expected;"
                         "    atomic_store_explicit(cells, expected = NAN, memory_order_release);"
                         "    out[2] = atomic_compare_exchange_strong(cells, &expected, 2.5f);"
                         "    out[3] = atomic_exchange(cells, 3.5f);"
                         "    out[4] = atomic_xchg((global float *)cells, 4.5f);"
                         "    out[5] = atomic_load_explicit(cells, memory_order_acquire, memory_scope_work_group);"
                         "}";
    cl_float cell, out[6];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(1), OUT(cell), OUT(out));
    ASSERT_ELEMENTS(out, 0, -0.0f, 1, 2.5f, 3.5f, 4.5f);
}

TEST(one_work_item_wins_each_flag)
{
    const char *source =
        "kernel void k(global atomic_flag *flag, global int *winners) {"
        "    local atomic_flag own;"
        "    atomic_flag_clear(&own);"
        "    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);"
        "    if (!atomic_flag_test_and_set(flag)) atomic_inc(winners);"
        "    if (!atomic_flag_test_and_set_explicit(&own, memory_order_acquire)) atomic_inc(winners + 1);"
        "}";
    cl_int flag, winners[2];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GROUPS, OUT(flag), OUT(winners));
    ASSERT_ELEMENTS(winners, 1, ITEMS / GROUP);
}

TEST_AT_WIDTHS(generic_pointers_know_their_space, 0, 1)
{
    const char *source = "kernel void k(global int *out, local int *given) {"
                         "    local int declared;"
                         "    int id = get_global_id(0), own;"
                         "    int *pointers[] = {out, given, &declared, &own};"
                         "    int *p = pointers[id % 4];"
                         "    out[id] = ((int *)to_global(p) == p) + 2 * ((int *)to_local(p) == p) +"
                         "              4 * ((int *)to_private(p) == p) + 8 * (get_fence(p) == CLK_LOCAL_MEM_FENCE);"
                         "}";
    cl_int out[6];
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(6), OUT(out), LOCAL_BYTES(4));
    ASSERT_ELEMENTS(out, 1, 10, 10, 4, 1, 10);
}

TEST_AT_WIDTHS(floating_point_objects_add_and_keep_extremes, 0, 1)
{
    const char *source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "kernel void k(global atomic_float *f, global atomic_double *d, global atomic_half *h) {"
                         "    local atomic_float sum; int id = get_global_id(0);"
                         "    atomic_store(&sum, 0); barrier(CLK_LOCAL_MEM_FENCE);"
                         "    atomic_fetch_add(&sum, id); barrier(CLK_LOCAL_MEM_FENCE);"
                         "    if (get_local_id(0) == 0) atomic_fetch_add(f, atomic_load(&sum));"
                         "    atomic_fetch_max_explicit(f + 1, id == 7 ? NAN : id, memory_order_relaxed);"
                         "    atomic_fetch_sub(d, 0.5); atomic_fetch_min((generic atomic_double *)d + 1, -id);"
                         "    atomic_fetch_add(h, 1); atomic_store(h + 1, (half)2);"
                         "}";
    cl_float floats[2] = {0};
    cl_double doubles[2] = {0};
    cl_half halves[2] = {0};
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), RANGE(.global = {1024}, .local = {64}), IN_OUT(floats),
           IN_OUT(doubles), IN_OUT(halves));
    assert_true(floats[0] == 512 * 1023 && floats[1] == 1023 && doubles[0] == -512 && doubles[1] == -1023);
    ASSERT_ELEMENTS(halves, 0x6400, 0x4000);
}

TEST(atomic_sums_of_halves_keep_the_bits_of_a_nan)
{
    const char *source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "kernel void k(global atomic_half *sums, global half *addends) {"
                         "    int i = get_global_id(0); atomic_fetch_add(sums + i, addends[i]); }";
    cl_half sums[] = {0xffff, 0x3c00, 0x3c00}, addends[] = {0x3c00, 0x7e55, 0x3c00};
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(3), IN_OUT(sums), IN(addends));
    ASSERT_ELEMENTS(sums, 0xffff, 0x7e55, 0x4000);
}

TEST(atomic_sums_keep_denormals)
{
    if (!keeps_denormals(cl, 32))
        skip();
    const char *source = "kernel void k(global atomic_float *sums, global float *addends) {"
                         "    int i = get_global_id(0) % 4; atomic_fetch_add(sums + i, addends[i]); }";
    cl_float sums[] = {0, 0x1p-140F, 0x1.1p-121F, 0x1p-140F}, addends[] = {0x1p-149F, 0, -0x1p-126F, 1};
    LAUNCH(cl, build_kernel(cl, source, "-cl-std=CL3.0"), GLOBAL(4 * 32), IN_OUT(sums), IN(addends));
    assert_true(sums[0] == 0x1p-144F && sums[1] == 0x1p-140F && sums[2] == 0x1p-125F && sums[3] == 32);
}
