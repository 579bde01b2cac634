/* What is plain in OpenCL C and that a shader cannot say directly: see docs/contributors/vulkan.md. */
#include "support/harness.h"

enum { ITEMS = 64 };

static const char *const spaces[] = {"global", "local", "private"};

/* `memory` is the work-item's own 32 bytes, or in a shared space `all` is the group's. */
static cl_kernel build_in_space(struct fixture *cl, const char *space, const char *declarations, const char *body)
{
    return build_kernel(cl,
                        format_text(cl,
                                    "#define SPACE %s\n%s\n"
                                    "kernel void k(global ulong *out, global uchar *global_all, local uchar *local_all,"
                                    "              int one) {"
                                    "    uint id = get_global_id(0);"
                                    "    uchar private_all[32] __attribute__((aligned(16)));"
                                    "    SPACE uchar *all = %s_all, *memory = all + %s;"
                                    "    %s }",
                                    space, declarations, space, *space == 'p' ? "0" : "32 * id", body),
                        "-cl-std=CL3.0");
}

static void run_in_space(struct fixture *cl, cl_kernel kernel, cl_ulong out[ITEMS])
{
    LAUNCH(cl, kernel, RANGE(.global = {ITEMS}, .local = {ITEMS}), OUT_BYTES(out, ITEMS * sizeof *out),
           VALUE(create_buffer(cl, NULL, 32 * ITEMS)), LOCAL_BYTES(32 * ITEMS), VALUE(1));
}

TEST(packed_members_and_unions_overlay_bytes_in_each_space)
{
    const char *types = "struct __attribute__((packed)) odd { uchar a; ulong b; ushort c; float d; };"
                        "union view { uint4 words; uchar bytes[16]; ushort halves[8]; };";
    const char *body = "for (int i = 0; i < 32 * one; i++) memory[i] = i;"
                       "SPACE struct odd *odd = (SPACE struct odd *)(memory + one);"
                       "odd->b = 0x1122334455667700ul + id; odd->c += 0x100; odd->d = 1;"
                       "SPACE union view *view = (SPACE union view *)memory + (one - 1);"
                       "out[id] = (ulong)view->words.y << 32 | (uint)view->halves[4 + one] << 16 |"
                       "          view->bytes[14 + one] << 8 | (uchar)(view->bytes[2 * one] + view->bytes[one]);";
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        cl_ulong out[ITEMS];
        run_in_space(cl, build_in_space(cl, spaces[i], types, body), out);
        for (unsigned id = 0; id < ITEMS; id++)
            assert_int_equal(out[id], 0x334455660c0a3f01 + id);
    }
}

TEST(neighbours_write_the_bytes_of_one_word_at_once)
{
    const char *body = "all[id] = id + 1; ((SPACE ushort *)all)[64 + id] = 1000 + id;"
                       "barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);"
                       "out[id] = all[id ^ one] | ((SPACE ushort *)all)[64 + (id ^ one)] << 8;";
    for (size_t i = 0; i < 2; i++) {
        cl_ulong out[ITEMS];
        run_in_space(cl, build_in_space(cl, spaces[i], "", body), out);
        for (unsigned id = 0; id < ITEMS; id++)
            assert_int_equal(out[id], ((id ^ 1) + 1) | (1000 + (id ^ 1)) << 8);
    }
}

TEST(pointers_survive_memory_integers_and_comparison)
{
    const char *type = "struct node { SPACE struct node *next; long value; };";
    const char *body = "SPACE struct node *nodes = (SPACE struct node *)memory;"
                       "nodes[one - 1] = (struct node){nodes + one, id};"
                       "nodes[one] = (struct node){0, 100};"
                       "volatile uintptr_t number = (uintptr_t)nodes;"
                       "long sum = number % 16;"
                       "for (SPACE struct node *at = (SPACE struct node *)number; at; at = at->next)"
                       "    sum += at->value + 1000 * (at > nodes) + 10000 * (at - nodes);"
                       "out[id] = sum;";
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        cl_ulong out[ITEMS];
        run_in_space(cl, build_in_space(cl, spaces[i], type, body), out);
        for (unsigned id = 0; id < ITEMS; id++)
            assert_int_equal(out[id], 11100 + id);
    }
}

TEST(constant_data_holds_pointers_to_other_constant_data)
{
    const char *source = "constant int3 numbers[] = {(int3)(1, 2, 3), (int3)(4, 5, 6)};"
                         "struct entry { char tag; constant char *name; constant int3 *number; };"
                         "constant struct entry entries[] = {{7, \"abc\", numbers + 1}, {9, &\"defg\"[1], numbers}};"
                         "kernel void k(global int *out) {"
                         "    constant struct entry *entry = &entries[get_global_id(0)];"
                         "    out[get_global_id(0)] = entry->tag + 10 * entry->number->z + 100 * entry->name[2]; }";
    cl_int out[2];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(2), OUT(out));
    ASSERT_ELEMENTS(out, 67 + 100 * 'c', 39 + 100 * 'g');
}

TEST(large_arguments_are_read_at_fixed_and_varying_places)
{
    struct many {
        cl_char small[3];
        cl_int numbers[100];
    } many = {{1, 2, 3}, {0}};
    for (int i = 0; i < 100; i++)
        many.numbers[i] = i * i;
    const char *source = "struct many { char small[3]; int numbers[100]; };"
                         "kernel void k(global int *out, struct many many, short last) {"
                         "    int id = get_global_id(0), sum = many.small[2] + many.small[id] + last;"
                         "    __attribute__((opencl_unroll_hint(50))) for (int i = 0; i < 50; i++)"
                         "        sum += many.numbers[i];"
                         "    out[id] = sum + many.numbers[90 + id]; }";
    cl_int out[2];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(2), OUT(out), {sizeof many, &many, NULL, false},
           VALUE((cl_short)-4));
    ASSERT_ELEMENTS(out, 40425 + 8100, 40426 + 8281);
}

TEST(a_branch_that_none_takes_reads_nothing)
{
    const char *source =
        "kernel void k(global int *out, global const int *absent, ulong far, int n) {"
        "    local int shared[4];"
        "    shared[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE);"
        "    int sum = 0;"
        "    if (absent) sum += *absent;"
        "    if (n < 4) sum += shared[n];"
        "    for (ulong i = 0;; i += far) { sum++; if (i > get_local_id(0)) break; sum += out[4 + i]; }"
        "    out[get_local_id(0)] = sum; }";
    cl_int out[5] = {[4] = 10};
    LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {4}, .local = {4}), IN_OUT(out), VALUE((cl_mem)NULL),
           VALUE((cl_ulong)1 << 40), VALUE(1 << 28));
    ASSERT_ELEMENTS(out, 12, 12, 12, 12);
}

TEST(branches_nest_a_hundred_deep)
{
    enum { DEPTH = 100 };
    const char *body = "";
    for (int level = 0; level < DEPTH; level++)
        body = format_text(cl, "%s if (id == in[%d]) goto next; out[id] = out[id] * 3 + %d;", body, level, level);
    const char *source = format_text(cl,
                                     "kernel void k(volatile global uint *out, global const uint *in, int rounds) {"
                                     "    uint id = get_global_id(0);"
                                     "    for (int i = 0; i < rounds; i++) { %s next:; } }",
                                     body);
    cl_uint in[DEPTH], out[DEPTH + 1], expected[DEPTH + 1] = {0};
    for (cl_uint id = 0; id <= DEPTH; id++) {
        in[id % DEPTH] = id % DEPTH;
        for (cl_uint step = 0; step < 2 * id; step++)
            expected[id] = expected[id] * 3 + step % id;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(DEPTH + 1), OUT(out), IN(in), VALUE(2));
    ASSERT_ARRAYS_EQUAL(out, expected, DEPTH + 1);
}

TEST(neighbours_take_turns_at_a_lock)
{
    static const char *const locks[][2] = {
        {"while (atomic_cmpxchg(lock, 0, 1)) {}", "atomic_xchg(lock, 0);"},
        {"uint ticket = atomic_inc(lock); while (lock[1] != ticket) {}", "atomic_inc(lock + 1);"},
        {"uint old; do old = *lock & ~1u; while (atomic_cmpxchg(lock, old, old | 1) != old);",
         "atomic_xchg(lock, old + 2);"},
    };
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        const char *source = format_text(cl,
                                         "kernel void k(global uint *out, int rounds) {"
                                         "    volatile local uint lock[2], total;"
                                         "    lock[0] = lock[1] = total = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                                         "    for (int i = 0; i < rounds; i++) {"
                                         "        %s mem_fence(CLK_LOCAL_MEM_FENCE);"
                                         "        total += get_local_id(0); mem_fence(CLK_LOCAL_MEM_FENCE); %s }"
                                         "    barrier(CLK_LOCAL_MEM_FENCE); out[get_local_id(0)] = total; }",
                                         locks[i][0], locks[i][1]);
        cl_uint out[8];
        LAUNCH(cl, build_kernel(cl, source, ""), RANGE(.global = {8}, .local = {8}), OUT(out), VALUE(3));
        ASSERT_ELEMENTS(out, 84, 84, 84, 84, 84, 84, 84, 84);
    }
}

TEST(integers_past_64_bits_carry_between_their_words)
{
    const char *source = "typedef unsigned _BitInt(128) wide;"
                         "kernel void k(global ulong *p) {"
                         "    wide a = (wide)p[0] << 64 | p[1], b = (wide)p[2] * p[3];"
                         "    wide results[] = {a + b, b - a, a * b, a / p[3], a >> p[4], (_BitInt(128))a >> p[4],"
                         "                      (a < b) + 2 * ((_BitInt(128))a < (_BitInt(128))b)};"
                         "    for (int i = 0; i < 7; i++) p[i] = results[i] ^ results[i] >> 64; }";
    cl_ulong p[7] = {0xfedcba9876543210, 0xffffffff00000001, 0x7000000000000003, 0xf1234567fffffff5, 75};
    unsigned __int128 a = (unsigned __int128)p[0] << 64 | p[1], b = (unsigned __int128)p[2] * p[3];
    unsigned __int128 results[] = {a + b, b - a, a * b, a / p[3], a >> p[4], (__int128)a >> p[4], 2};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(1), IN_OUT(p));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        assert_int_equal(p[i], (cl_ulong)(results[i] ^ results[i] >> 64));
}

/* The divisors take both ends of each interval for which a reciprocal is first guessed, at every size. */
TEST(longs_are_divided_exactly_beside_each_multiple)
{
    enum { PAIRS = 512 * 63 * 3 };
    const char *source =
        "kernel void k(global const ulong2 *in, global ulong8 *out) {"
        "    ulong n = in[get_global_id(0)].x, d = in[get_global_id(0)].y;"
        "    out[get_global_id(0)] = (ulong8)(n / d, n % d, (long)n / (long)d, (long)n % (long)d,"
        "                                     n / 7, n % 10000000019, (long)n / -77, (long)n % 224); }";
    static cl_ulong in[PAIRS][2], out[PAIRS][8];
    for (cl_ulong i = 0; i < PAIRS; i++) {
        cl_ulong end = ((256 + (i % 512 + 1) / 2) << 55) - i % 2, divisor = end >> i / 512 % 63;
        cl_ulong dividend = i % 5 ? i * 0x9e3779b97f4a7c15 >> i % 7 * 9 : CL_ULONG_MAX;
        in[i][0] = dividend / divisor * divisor + i / (PAIRS / 3) - 1;
        in[i][1] = divisor;
    }
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(PAIRS), IN(in), OUT(out));
    for (size_t i = 0; i < PAIRS; i++) {
        cl_ulong n = in[i][0], d = in[i][1];
        ASSERT_ELEMENTS(out[i], n / d, n % d, (cl_ulong)((cl_long)n / (cl_long)d), (cl_ulong)((cl_long)n % (cl_long)d),
                        n / 7, n % 10000000019, (cl_ulong)((cl_long)n / -77), (cl_ulong)((cl_long)n % 224));
    }
}

TEST(a_saturating_sum_of_uniform_longs_has_both_its_words)
{
    const char *source = "kernel void k(global ulong *out, ulong n) { size_t id = get_global_id(0);"
                         "    out[63 - id] += add_sat(n, 3ul); out[64 + id] = add_sat(n, (ulong)id); }";
    cl_kernel kernel = build_kernel(cl, source, "");
    const cl_ulong addends[] = {9, CL_ULONG_MAX - 5};
    for (size_t i = 0; i < COUNT_OF(addends); i++) {
        cl_ulong out[2 * ITEMS] = {0}, n = addends[i];
        LAUNCH(cl, kernel, GLOBAL(ITEMS), IN_OUT(out), VALUE(n));
        for (cl_ulong id = 0; id < ITEMS; id++) {
            assert_int_equal(out[id], n + 3);
            assert_int_equal(out[ITEMS + id], n + id < n ? CL_ULONG_MAX : n + id);
        }
    }
}

TEST(a_private_array_is_indexed_by_the_remainder_of_a_long)
{
    const char *source = "kernel void k(global int *out, float value, uint n) { uint id = get_global_id(0);"
                         "    int4 table[5] = {(int4)3, (int4)(int)(long)value, (int4)4, (int4)5, (int4)6};"
                         "    out[id] = table[((long)id + n) % 5].z; }";
    cl_int out[ITEMS];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out), VALUE(-8.5F), VALUE(11));
    for (int id = 0; id < ITEMS; id++)
        assert_int_equal(out[id], ((int[]){3, -8, 4, 5, 6})[(id + 11) % 5]);
}

TEST(the_negation_and_the_complement_of_a_longs_low_word_are_different_indexes)
{
    const char *source = "kernel void k(global int4 *out, global const int4 *in, ulong n) {"
                         "    out[get_global_id(0)] = (int4)(in[-(int)n].z, in[~(int)n].w, in[(int)n * -3 - 4].x,"
                         "                                   (long)(int)(n * 5 + 1) >> 32); }";
    cl_int in[ITEMS][4], out[ITEMS][4];
    for (int i = 0; i < 4 * ITEMS; i++)
        in[i / 4][i % 4] = i;
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(ITEMS), OUT(out), IN(in), VALUE((cl_ulong)0x7fffffff3));
    for (int id = 0; id < ITEMS; id++)
        ASSERT_ELEMENTS(out[id], 4 * 13 + 2, 4 * 12 + 3, 4 * 35, -1);
}

TEST(a_struct_that_starts_as_a_constant_is_indexed)
{
    const char *source = "struct record { uint count; float table[2], last; };"
                         "static struct record make(int i) {"
                         "    struct record r = {0, {6, 8}, -7};"
                         "    r.count ^= (uint)r.table[i % 2] + (uint)r.table[i / 3 % 2];"
                         "    return r; }"
                         "kernel void k(global float *out, int n) {"
                         "    int id = get_global_id(0);"
                         "    for (int i = 0; i < n; i++) {"
                         "        struct record r = make(id + i);"
                         "        out[id] += r.last + r.count;"
                         "        for (int j = 0; j < 2; j++) out[id] += r.table[j]; } }";
    cl_float out[4] = {0};
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(4), IN_OUT(out), VALUE(1));
    ASSERT_ELEMENTS(out, 19, 21, 19, 23);
}

TEST(a_choice_of_the_lesser_passes_a_denormal_on)
{
    const char *source = "kernel void k(global uint *p) {"
                         "  uint x = get_global_id(0); float least = as_float(x + 1);"
                         "  for (int i = 0; i < x % 6; i++) {"
                         "    least = least != least ? 3 : least; least = 3 < least ? 3 : least; }"
                         "  p[x] = 31 + (least == least ? as_uint(least) : 1); }";
    cl_uint data[48];
    LAUNCH(cl, build_kernel(cl, source, ""), GLOBAL(COUNT_OF(data)), OUT(data));
    for (cl_uint x = 0; x < COUNT_OF(data); x++)
        assert_int_equal(data[x], 32 + x);
}
