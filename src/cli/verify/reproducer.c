#include "cli/verify/reproducer.h"

#include "cli/support/embedded.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_LINE = 20, VALUES_PER_LINE = 6 };

/* Without the lines that include the command's headers. */
static void append_standalone(char **code, const char *name, const char *suffix)
{
    char *path = string_format("verify/standalone/%s%s", name, suffix);
    for (const char *line = embedded_text(path); *line;) {
        int length = (int)strcspn(line, "\n") + 1;
        if (!string_starts_with(line, "#include \""))
            string_append(code, "%.*s", length, line);
        line += length;
    }
    string_append(code, "\n");
    free(path);
}

static void append_literal(char **code, const char *text)
{
    string_append(code, "\"");
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '\n')
            string_append(code, text[1] ? "\\n\"\n    \"" : "\\n");
        else if (isprint(byte))
            string_append(code, byte == '"' || byte == '\\' || (byte == '?' && text[1] == '?') ? "\\%c" : "%c", byte);
        else
            string_append(code, "\\%03o", byte);
    }
    string_append(code, "\"");
}

static void append_expectations(char **code, const struct trial *trial)
{
    string_append(code, "static const struct expectation expected[] = {");
    for (size_t i = 0; i < trial->count; i++) {
        const struct expectation *expected = &trial->expected[i];
        string_append(code, "%s{%.17g, %.17g, ", expected->label || i % VALUES_PER_LINE == 0 ? "\n    " : " ",
                      expected->value, expected->tolerance);
        if (expected->label)
            append_literal(code, expected->label);
        string_append(code, expected->label ? "}," : "0},");
    }
    string_append(code, "\n};\n\n");
}

static void append_input(char **code, size_t index, const struct input *input)
{
    string_append(code, "static _Alignas(16) const unsigned char input%zu[] = {", index);
    for (size_t i = 0; i < input->size; i++)
        string_append(code, "%s%u,", i % BYTES_PER_LINE ? " " : "\n    ", ((const unsigned char *)input->bytes)[i]);
    string_append(code, "\n};\n\n");
}

static void append_launch(char **code, const struct trial *trial, size_t input_count)
{
    static const char *const kinds[] = {"NONE", "VALUE", "BUFFER", "IMAGE"};
    static const char *const types[] = {"UINT", "UCHAR", "USHORT", "FLOAT", "DOUBLE"};
    string_append(code,
                  "static const struct trial this_trial = {\n"
                  "    .source = this_source, .kernel = \"%s\", .through_binary = %d,\n"
                  "    .global = {%zu, %zu}, .local = {%zu, %zu}, .largest_group = %d,\n"
                  "    .output_is_image = %d, .format = {0x%x, 0x%x}, .width = %zu, .height = %zu,\n"
                  "    .type = ELEMENT_%s, .expected = expected, .count = %zu,\n",
                  trial->kernel, trial->through_binary, trial->global[0], trial->global[1], trial->local[0],
                  trial->local[1], trial->largest_group, trial->output_is_image, trial->format.image_channel_order,
                  trial->format.image_channel_data_type, trial->width, trial->height, types[trial->type], trial->count);
    for (size_t i = 0; i < input_count; i++)
        string_append(code, "    .inputs[%zu] = {INPUT_%s, input%zu, sizeof input%zu},\n", i,
                      kinds[trial->inputs[i].kind], i, i);
    if (trial->printed) {
        string_append(code, "    .printed = ");
        append_literal(code, trial->printed);
        string_append(code, ",\n");
    }
    string_append(code, "};\n\n");
}

char *reproduce_trial(const struct trial *trial)
{
    char *code = NULL;
    append_standalone(&code, "trial", ".h");
    string_append(&code, "static const char this_source[] =\n    ");
    append_literal(&code, trial->source);
    string_append(&code, ";\n\n");
    size_t input_count = 0;
    for (; input_count < MAX_INPUTS && trial->inputs[input_count].kind; input_count++)
        append_input(&code, input_count, &trial->inputs[input_count]);
    append_expectations(&code, trial);
    append_launch(&code, trial, input_count);
    append_standalone(&code, "trial", ".c");
    string_append(&code, "static void probe(struct session *session)\n{\n"
                         "    cl_kernel kernel = trial_build(session, &this_trial);\n"
                         "    const char *obstacle = trial_run(session, &this_trial, kernel);\n"
                         "    if (obstacle)\n        printf(\"Not run: %%s\\n\", obstacle);\n"
                         "    if (kernel)\n        clReleaseKernel(kernel);\n}\n");
    return code;
}

char *reproduce_check(const char *name)
{
    char *code = NULL;
    append_standalone(&code, name, ".c");
    string_append(&code, "static void probe(struct session *session)\n{\n    check_%s(session);\n}\n", name);
    return code;
}

char *reproducer_program(const struct device *device, const char *finding, const char *body)
{
    char *comment = string_format("%s\n\nPlatform: %s\nDevice: %s (%s)\nDriver: %s\n\n"
                                  "Found by `clarion verify` %s. To repeat it: cc THIS_FILE.c -lOpenCL && ./a.out",
                                  finding, device->platform, device->name, member_text(device->summary, "version"),
                                  member_text(device->summary, "driver_version"), CLARION_VERSION);
    /* The driver's words must not end the comment. */
    char *code = string_format("/* ");
    for (const char *at = comment; *at; at++) {
        bool is_delimiter = string_starts_with(at, "*/") || string_starts_with(at, "/*");
        string_append(&code, "%c%s%s", *at, *at == '\n' ? " * " : "", is_delimiter ? " " : "");
    }
    free(comment);
    string_append(&code, " */\n%s\n%s\nint main(void)\n{\n    struct session session = open_device(",
                  embedded_text("verify/standalone/prelude.c.in"), body);
    append_literal(&code, device->platform);
    string_append(&code,
                  ", %u);\n    probe(&session);\n"
                  "    clReleaseCommandQueue(session.queue);\n    clReleaseContext(session.context);\n"
                  "    puts(\"No fault\");\n    return 0;\n}\n",
                  device->position);
    return code;
}
