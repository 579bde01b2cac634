/* Address spaces and kernel arguments. */
#include "cli/verify/probe.h"

static void constant_memory(struct session *session)
{
    enum { ITEMS = 32 };
    cl_uint words[ITEMS];
    cl_uchar order[ITEMS];
    struct expectation expected[ITEMS] = {0};
    for (size_t i = 0; i < ITEMS; i++) {
        words[i] = test_word(i);
        order[i] = (cl_uchar)(i * 13 % ITEMS);
    }
    for (size_t i = 0; i < ITEMS; i++)
        expected[i].value = words[order[i]] + (order[i] % 8U) * (order[i] % 8U) + (i % 2 ? 4000 : 2000);
    run_trial(session, &(struct trial){KERNEL(constant_memory), .global = {ITEMS},
                                       .inputs = {BUFFER(words), BUFFER(order)}, EXPECT(expected)});
}

static void byte_stores(struct session *session)
{
    enum { WORDS = 32, ITEMS = 2 * WORDS };
    struct expectation expected[WORDS * 4] = {0};
    for (unsigned i = 0; i < WORDS; i++) {
        expected[i * 4].value = i + 1;
        expected[i * 4 + 2].value = expected[i * 4 + 3].value = WORDS + i;
    }
    run_trial(session,
              &(struct trial){KERNEL(byte_stores), .global = {ITEMS}, .type = ELEMENT_UCHAR, EXPECT(expected)});
}

static void vectors(struct session *session)
{
    enum { ITEMS = 8 };
    cl_uint words[ITEMS * 4];
    struct expectation expected[ITEMS * 3] = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++)
        words[i] = test_word(i);
    for (size_t i = 0; i < ITEMS; i++) {
        const cl_uint *a = words + 1 + i * 3, *b = words + i * 4, both[] = {a[0], a[1], a[2], b[2], b[1], b[0]};
        for (size_t j = 0; j < 3; j++)
            expected[i * 3 + j].value = both[j * 2 + (a[j] <= b[j])];
    }
    run_trial(session, &(struct trial){KERNEL(vectors), .global = {ITEMS}, .inputs = {BUFFER(words), BUFFER(words)},
                                       EXPECT(expected)});
}

static void struct_arguments(struct session *session)
{
    static const struct {
        cl_uchar flag;
        cl_ushort counts[3];
        _Alignas(16) cl_float colour[4];
        cl_char last;
    } big = {201, {1, 2, 60003}, {5, 6, 7, 8}, 99};
    const cl_float small[] = {11, 12};
    const cl_char before = 42;
    const cl_short after = 12345;
    const struct expectation expected[] = {
        {before, 0, "before"},
        {big.flag, 0, "big.flag"},
        {big.counts[2], 0, "big.counts[2]"},
        {big.colour[3], 0, "big.colour.w"},
        {big.last, 0, "big.last"},
        {small[1], 0, "small.y"},
        {after, 0, "after"},
        {sizeof big, 0, "sizeof big"},
    };
    run_trial(session,
              &(struct trial){KERNEL(struct_arguments), .global = {1},
                              .inputs = {VALUE(before), VALUE(big), VALUE(small), VALUE(after)}, EXPECT(expected)});
}

static void struct_copies(struct session *session)
{
    enum { GROUP = 8, ITEMS = 2 * GROUP };
    const cl_uint slots[] = {100, 200, 300, 400, 0};
    struct expectation expected[ITEMS] = {0};
    for (unsigned i = 0; i < ITEMS; i++)
        expected[i] = (struct expectation){1000 + i + 1, 0, label(session, "work-item %u", i)};
    run_trial(session, &(struct trial){KERNEL(struct_copies), .global = {ITEMS}, .local = {GROUP},
                                       .inputs = {VALUE(slots)}, EXPECT(expected)});
}

static void large_private_array(struct session *session)
{
    enum { WORDS = 6000, SAMPLE_EVERY = 100 };
    const cl_uint step = 7;
    struct expectation expected[1] = {0};
    for (cl_uint at = 0; at < WORDS; at++)
        if (at * step % WORDS % SAMPLE_EVERY == step)
            expected[0].value += at;
    run_trial(session, &(struct trial){KERNEL(large_private_array), .largest_group = true, .inputs = {VALUE(step)},
                                       EXPECT(expected)});
}

const struct probe memory_probes[] = {
    {"constant-memory", "Constant tables and arguments can be read at any index.", constant_memory, 0},
    {"byte-stores", "Storing a byte or a short leaves its neighbours alone.", byte_stores, NEEDS_VERSION_1_1},
    {"vectors", "Vectors of three can be loaded, swizzled and stored.", vectors, NEEDS_VERSION_1_1},
    {"struct-arguments", "Structs passed by value arrive intact.", struct_arguments, NEEDS_VERSION_1_1},
    {"struct-copies", "Each work-item has its own copy of a struct passed by value.", struct_copies, 0},
    {"large-private-array", "A large private array works at the driver's own largest group size, or is refused.",
     large_private_array, 0},
    {0},
};
