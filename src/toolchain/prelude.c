#include "toolchain/prelude.h"

#include "abi/extensions.h"
#include "abi/source_marks.h"
#include "toolchain/group_builtins.h"
#include "toolchain/media.h"
#include "toolchain/mend.h"
#include "util/numbers.h"

/* The header uses a few names that a program may have defined with -D, or may want for itself. It also assumes that
 * OpenCL C 2.0 has everything. */
static void include_clang_header(struct text *prelude)
{
    static const char *const names[] = {"st", "format", "ext_vector_type", "MAX_WORK_DIM"};
    for (size_t index = 0; index < ARRAY_LENGTH(names); index++)
        text_print(prelude, "#pragma push_macro(\"%s\")\n#undef %s\n", names[index], names[index]);
    text_print(prelude, "#include <opencl-c-base.h>\n");
    for (size_t index = 0; index < ARRAY_LENGTH(names); index++)
        text_print(prelude, "#pragma pop_macro(\"%s\")\n", names[index]);
}

/* Clang's own definition of each such constant gives invalid code. */
static void define_null_handle(struct text *prelude, const char *name, const char *type, const char *function)
{
    text_print(prelude, "%s %s(void) __asm__(\"%s\");\n", type, function, function);
    text_print(prelude, "#undef %s\n#define %s %s()\n", name, name, function);
}

static void settle_pipes_and_queues(const struct target *target, struct text *prelude)
{
    if (!target->capabilities->has_pipes)
        text_print(prelude, "#undef __opencl_c_pipes\n");
    if (!target->capabilities->has_device_queues)
        text_print(prelude, "#undef __opencl_c_device_enqueue\n");
    text_print(prelude, "#ifdef __opencl_c_pipes\n");
    define_null_handle(prelude, "CLK_NULL_RESERVE_ID", "reserve_id_t", "__clarion_no_reservation");
    text_print(prelude, "#endif\n#ifdef __opencl_c_device_enqueue\n");
    define_null_handle(prelude, "CLK_NULL_QUEUE", "queue_t", "__clarion_no_queue");
    define_null_handle(prelude, "CLK_NULL_EVENT", "clk_event_t", "__clarion_no_event");
    text_print(prelude, "#endif\n");
}

/* Once a macro has been pushed, clang lets the program define it anew without a warning. */
static void define_keyword(struct text *prelude, const char *keyword, const char *value)
{
    text_print(prelude, "#ifndef %s\n#define %s %s\n", keyword, keyword, value);
    text_print(prelude, "#pragma push_macro(\"%s\")\n#endif\n", keyword);
}

/* In C99 `inline` defines no symbol, and clang drops the body unless it could inline a call. Compiling every such
 * function takes time, so a whole program first tries with only its kernels kept. */
static void keep_inline_bodies(struct text *prelude, bool keeps_all)
{
    static const char *const spellings[] = {"inline", "__inline", "__inline__", "__forceinline"};
    if (!keeps_all) {
        define_keyword(prelude, "kernel", "__attribute__((__weak__, __used__)) kernel");
        define_keyword(prelude, "__kernel", "__attribute__((__weak__, __used__)) __kernel");
        return;
    }
    for (size_t index = 0; index < ARRAY_LENGTH(spellings); index++)
        define_keyword(prelude, spellings[index], "__attribute__((__section__(\"" INLINE_SECTION "\"), __unused__))");
    define_keyword(prelude, "gnu_inline", "__unused__");
    define_keyword(prelude, "__gnu_inline__", "__unused__");
}

void prelude_write(const struct target *target, unsigned version, unsigned remedies, struct text *prelude)
{
    text_print(prelude, "#pragma clang system_header\n");
    include_clang_header(prelude);
    settle_pipes_and_queues(target, prelude);
    /* Without its full, slow header, clang declares a builtin only when it finds nothing else of that name. */
    if (remedies & REMEDY_OVERLOADS)
        text_print(prelude, "#include <opencl-c.h>\n");
    text_print(prelude, "#define __OPENCL_VERSION__ 3%d0\n#define CL_VERSION_3_1 310\n", OPENCL_MINOR_VERSION);
    if (version > NEWEST_CLANG_VERSION)
        text_print(prelude, "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ %u\n", version);
    if (target->has_fma)
        text_print(prelude, "#define FP_FAST_FMAF 1\n%s",
                   target->capabilities->double_arithmetic ? "#define FP_FAST_FMA 1\n" : "");
    if (remedies & REMEDY_MEDIA_BUILTINS)
        media_declare_builtins(prelude);
    if (remedies & REMEDY_GROUP_BUILTINS)
        declare_group_builtins(target, version, prelude);
    text_print(prelude, "#ifndef __OPENCL_CPP_VERSION__\n");
    keep_inline_bodies(prelude, remedies & REMEDY_INLINE_BODIES);
    text_print(prelude, "#endif\n");
    if (remedies & REMEDY_HALVES)
        text_print(prelude, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    text_print(prelude, PRELUDE_END);
}
