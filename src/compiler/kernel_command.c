#include "compiler/commands.h"

#include "compiler/cpu/cpu.h"
#include "compiler/gpu/gpu.h"
#include "compiler/support/fail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static unsigned parse_choice(const char *option, const char *text, const char *const *choices, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!strcmp(text, choices[i]))
            return i;
    fail("%s does not know '%s'", option, text);
}

/* Reads a number that ends with the given character, and steps past both. */
static uint64_t parse_number(const char *option, const char **text, int base, char terminator)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(*text, &end, base);
    if (errno || end == *text || *end != terminator)
        fail("%s cannot read a number at '%s'", option, *text);
    *text = end + 1;
    return number;
}

static void parse_extent(struct variant *variant, const char *option, const char *text)
{
    for (unsigned i = 0; i < 3; i++) {
        variant->extent[i] = (unsigned)parse_number(option, &text, 10, i < 2 ? ',' : '\0');
        if (!variant->extent[i])
            fail("%s cannot be 0", option);
    }
}

static void parse_target(struct variant *variant, const char *option, const char *text)
{
#define LEVEL_NAME(id, name, processor, lanes) name,
#define GPU_ROW(name, capability, ptx_version) {name, ptx_version},
    static const char *const levels[] = {CPU_LEVELS(LEVEL_NAME)};
    static const struct gpu_target gpus[] = {GPU_TARGETS(GPU_ROW)};
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        if (!strcmp(text, gpus[i].name))
            variant->gpu = &gpus[i];
    if (!variant->gpu)
        variant->level = parse_choice(option, text, levels, COUNT_OF(levels));
}

static void parse_valued_option(struct variant *variant, const char *option, const char *value)
{
    static const char *const outputs[] = {"object", "ir", "asm", "report"};
    if (!strcmp(option, "--name")) {
        variant->kernel = value;
    } else if (!strcmp(option, "-o")) {
        variant->output_path = value;
    } else if (!strcmp(option, "--target")) {
        parse_target(variant, option, value);
    } else if (!strcmp(option, "--emit")) {
        variant->output = parse_choice(option, value, outputs, COUNT_OF(outputs));
    } else if (!strcmp(option, "--local-size")) {
        parse_extent(variant, option, value);
        variant->knows_local_size = true;
    } else if (!strcmp(option, "--extent")) {
        if (!variant->knows_local_size)
            parse_extent(variant, option, value);
    } else if (!strcmp(option, "--distinct")) {
        variant->distinct_buffers = parse_number(option, &value, 16, '\0');
    } else if (!strcmp(option, "--round")) {
        variant->round_arguments = parse_number(option, &value, 16, '\0');
    } else if (!strcmp(option, "--scale")) {
        variant->scale = (enum range_scale)parse_number(option, &value, 16, '\0');
    } else if (!strcmp(option, "--constant")) {
        unsigned index = (unsigned)parse_number(option, &value, 10, '=');
        PUSH(variant->constants, {index, (uint32_t)parse_number(option, &value, 16, '\0')});
    } else if (!strcmp(option, "--integer")) {
        uint64_t offset = parse_number(option, &value, 10, ',');
        unsigned size = (unsigned)parse_number(option, &value, 10, '=');
        PUSH(variant->integers, {offset, size, parse_number(option, &value, 16, '\0')});
    } else if (!strcmp(option, "--width")) {
        uint64_t width = parse_number(option, &value, 10, '\0');
        if (!width || width > MAX_PACKET_WIDTH || width & (width - 1))
            fail("the width must be a power of two up to %d", MAX_PACKET_WIDTH);
        variant->width = (unsigned)width;
    } else {
        fail("kernel: %s is unknown", option);
    }
}

int kernel_command(int argc, char **argv)
{
    struct variant variant = {.extent = {MAX_PACKET_WIDTH, MAX_PACKET_WIDTH, MAX_PACKET_WIDTH}, .optimise = true};
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] != '-') {
            variant.program_path = argv[i];
        } else if (!strcmp(argv[i], "--small-ids")) {
            variant.small_ids = true;
        } else if (!strcmp(argv[i], "--no-optimise")) {
            variant.optimise = false;
        } else if (!strcmp(argv[i], "--no-offset")) {
            variant.no_offset = true;
        } else if (!strcmp(argv[i], "--short-buffers")) {
            variant.short_buffers = true;
        } else if (!strcmp(argv[i], "--for-intel")) {
            variant.is_for_intel = true;
        } else if (!strcmp(argv[i], "--exact-roots")) {
            variant.needs_exact_roots = true;
        } else if (!strcmp(argv[i], "--check")) {
            variant.check = true;
        } else if (!strcmp(argv[i], "--debug")) {
            variant.debug = true;
        } else if (!strcmp(argv[i], "--lines")) {
            variant.keeps_lines = true;
        } else if (!strcmp(argv[i], "--count")) {
            variant.count = true;
        } else if (i + 1 < argc) {
            parse_valued_option(&variant, argv[i], argv[i + 1]);
            i++;
        } else {
            fail("kernel: %s lacks its value", argv[i]);
        }
    }
    if (!variant.kernel || !variant.program_path || !variant.output_path)
        fail("usage: clarion-cc kernel --name KERNEL --target LEVEL [OPTION...] -o OUTPUT PROGRAM.bc");
    (variant.gpu ? compile_for_gpu : compile_for_cpu)(&variant);
    return 0;
}
