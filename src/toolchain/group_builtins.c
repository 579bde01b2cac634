#include "toolchain/group_builtins.h"

#include "util/numbers.h"

#include <string.h>

#define BUILTIN "__attribute__((__overloadable__, __convergent__)) "

static const char *const forms[] = {"reduce", "scan_inclusive", "scan_exclusive"};
static const char *const widths[] = {"", "2", "4", "8", "16", "3"};

/* The integers come first. */
static const char *const types[] = {"int", "uint", "long", "ulong", "half", "float", "double", "short", "ushort"};
enum { INTEGER_COUNT = 4, WIDE_TYPE_COUNT = 7 };

/* $1 stands for the first word, and so on. Not every C library's printf can repeat an argument. */
static void fill_in(struct text *prelude, const char *pattern, const char *const *words)
{
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        text_append(prelude, pattern, (size_t)(mark - pattern));
        text_append(prelude, words[mark[1] - '1'], strlen(words[mark[1] - '1']));
    }
    text_append(prelude, pattern, strlen(pattern));
}

static void declare_collective(struct text *prelude, const char *group, const char *operation, const char *type)
{
    for (size_t form = 0; form < ARRAY_LENGTH(forms); form++)
        text_print(prelude, BUILTIN "%s %s_%s_%s(%s);\n", type, group, forms[form], operation, type);
}

static void declare_uniform_arithmetic(struct text *prelude)
{
    static const char *const bitwise[] = {"and", "or", "xor"};
    static const char *const logical[] = {"logical_and", "logical_or", "logical_xor"};
    for (size_t type = 0; type < WIDE_TYPE_COUNT; type++)
        declare_collective(prelude, "work_group", "mul", types[type]);
    for (size_t operation = 0; operation < ARRAY_LENGTH(bitwise); operation++) {
        declare_collective(prelude, "work_group", logical[operation], "int");
        for (size_t type = 0; type < INTEGER_COUNT; type++)
            declare_collective(prelude, "work_group", bitwise[operation], types[type]);
    }
}

static void declare_shuffles(struct text *prelude, const char *type, const char *width)
{
    fill_in(prelude,
            BUILTIN "$1$2 intel_sub_group_shuffle($1$2, uint), intel_sub_group_shuffle_xor($1$2, uint),"
                    "intel_sub_group_shuffle_down($1$2, $1$2, uint),"
                    "intel_sub_group_shuffle_up($1$2, $1$2, uint);\n",
            (const char *[]){type, width});
}

static void declare_blocks(struct text *prelude, const char *type, const char *suffix, size_t width_count,
                           unsigned version)
{
    for (size_t width = 0; width < width_count; width++) {
        fill_in(prelude,
                BUILTIN "$1$2 intel_sub_group_block_read$3$2(const __global $1 *),"
                        "intel_sub_group_block_read$3$2(__read_only image2d_t, int2);\n" BUILTIN
                        "void intel_sub_group_block_write$3$2(__global $1 *, $1$2),"
                        "intel_sub_group_block_write$3$2(__write_only image2d_t, int2, $1$2);\n",
                (const char *[]){type, widths[width], suffix});
        if (version >= 200)
            fill_in(prelude,
                    BUILTIN "$1$2 intel_sub_group_block_read$3$2(__read_write image2d_t, int2);\n" BUILTIN
                            "void intel_sub_group_block_write$3$2(__read_write image2d_t, int2, $1$2);\n",
                    (const char *[]){type, widths[width], suffix});
    }
}

static void declare_intel_sub_groups(struct text *prelude, unsigned version)
{
    static const char *const operations[] = {"add", "min", "max"};
    for (size_t type = 0; type < ARRAY_LENGTH(types); type++)
        for (size_t width = 0; width < ARRAY_LENGTH(widths); width++)
            declare_shuffles(prelude, types[type], widths[width]);
    for (size_t type = WIDE_TYPE_COUNT; type < ARRAY_LENGTH(types); type++) {
        for (size_t width = 0; width < ARRAY_LENGTH(widths); width++)
            fill_in(prelude, BUILTIN "$1$2 intel_sub_group_broadcast($1$2, uint);\n",
                    (const char *[]){types[type], widths[width]});
        for (size_t operation = 0; operation < ARRAY_LENGTH(operations); operation++)
            declare_collective(prelude, "intel_sub_group", operations[operation], types[type]);
    }
    declare_blocks(prelude, "uint", "", 4, version);
    declare_blocks(prelude, "uint", "_ui", 4, version);
    declare_blocks(prelude, "ushort", "_us", 5, version);
}

static void declare_box_copies(struct text *prelude, const char *to, const char *from)
{
    fill_in(prelude,
            BUILTIN
            "event_t async_work_group_copy_2D2D($1 void *, size_t, const $2 void *, $3, event_t),"
            "async_work_group_copy_3D3D($1 void *, size_t, const $2 void *, $3, size_t, size_t, size_t, event_t);\n",
            (const char *[]){to, from, "size_t, size_t, size_t, size_t, size_t, size_t"});
}

void declare_group_builtins(const struct target *target, unsigned version, struct text *prelude)
{
    const struct offer *extensions = target->capabilities->language_extensions;
    text_print(prelude, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    if (is_offered(extensions, "cl_khr_work_group_uniform_arithmetic"))
        declare_uniform_arithmetic(prelude);
    if (is_offered(extensions, "cl_khr_extended_async_copies")) {
        declare_box_copies(prelude, "__local", "__global");
        declare_box_copies(prelude, "__global", "__local");
    }
    if (is_offered(extensions, "cl_intel_subgroups"))
        declare_intel_sub_groups(prelude, version);
    text_print(prelude, "#pragma OPENCL EXTENSION cl_khr_fp16 : disable\n");
}
