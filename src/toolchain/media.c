#include "toolchain/media.h"

#include "util/numbers.h"

#include <string.h>

/* Each # stands for a vector's width. */
static const char of_each_width[] =
    "uint# amd_bitalign(uint#, uint#, uint#), amd_bytealign(uint#, uint#, uint#), amd_lerp(uint#, uint#, uint#), "
    "amd_sad(uint#, uint#, uint#), amd_sadhi(uint#, uint#, uint#), amd_msad(uint#, uint#, uint#), "
    "amd_sadw(uint#, uint#, uint#), amd_sadd(uint#, uint#, uint#), amd_bfm(uint#, uint#), "
    "amd_bfe(uint#, uint#, uint#), "
    "amd_min3(uint#, uint#, uint#), amd_max3(uint#, uint#, uint#), amd_median3(uint#, uint#, uint#);\n"
    "int# amd_bfe(int#, uint#, uint#), "
    "amd_min3(int#, int#, int#), amd_max3(int#, int#, int#), amd_median3(int#, int#, int#);\n"
    "float# amd_unpack0(uint#), amd_unpack1(uint#), amd_unpack2(uint#), amd_unpack3(uint#), "
    "amd_min3(float#, float#, float#), amd_max3(float#, float#, float#), amd_median3(float#, float#, float#);\n"
    "ulong# amd_qsad(ulong#, uint#, ulong#), amd_mqsad(ulong#, uint#, ulong#);\n";

static const char of_one_width[] = "uint amd_pack(float4), amd_sad4(uint4, uint4, uint);\n";

/* A program may have given -D its own form of such a builtin, which must not change the declarations. */
static void set_macros_aside(struct text *prelude, const char *declarations, bool is_restoring)
{
    for (const char *name = declarations; (name = strstr(name, "amd_")); name++) {
        int length = (int)strcspn(name, "(");
        if (is_restoring)
            text_print(prelude, "#pragma pop_macro(\"%.*s\")\n", length, name);
        else
            text_print(prelude, "#pragma push_macro(\"%.*s\")\n#undef %.*s\n", length, name, length, name);
    }
}

static void declare(struct text *prelude, const char *declarations, const char *width)
{
    for (const char *next = declarations; *next;) {
        if (next == declarations || next[-1] == '\n')
            text_print(prelude, "__attribute__((__overloadable__, __const__)) ");
        size_t length = strcspn(next, "#\n");
        text_append(prelude, next, length);
        text_print(prelude, "%s", next[length] == '#' ? width : "\n");
        next += length + 1;
    }
}

void media_declare_builtins(struct text *prelude)
{
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    set_macros_aside(prelude, of_each_width, false);
    set_macros_aside(prelude, of_one_width, false);
    for (size_t i = 0; i < ARRAY_LENGTH(widths); i++)
        declare(prelude, of_each_width, widths[i]);
    declare(prelude, of_one_width, "");
    set_macros_aside(prelude, of_each_width, true);
    set_macros_aside(prelude, of_one_width, true);
}
