/* The library defines every builtin that clang declares for our extensions. A program that calls each prototype in
 * clang's opencl-c.h must build, for the build reports undefined functions. */
#include "abi/extensions.h"
#include "support/harness.h"

#include <ctype.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENABLE(name, ...) ",+" #name
#define DEFINE(name, ...) "-D" #name "=1",

#define ON_CPU(ROW) LANGUAGE_EXTENSIONS(ROW) LANGUAGE_FEATURES(ROW)

static FILE *preprocess_header(void)
{
    char extensions[] = "-cl-ext=-all" ON_CPU(ENABLE);
    char *macros[] = {ON_CPU(DEFINE)};
    char *command[] = {CLANG_PATH,
                       "-cc1",
                       "-triple",
                       "spir64",
                       "-cl-std=CL3.0",
                       extensions,
                       "-U__SPIR__",
                       "-finclude-default-header",
                       "-D__opencl_c_named_address_space_builtins=1",
                       "-E",
                       "-P",
                       "-xcl",
                       "/dev/null"};
    char *words[COUNT_OF(command) + COUNT_OF(macros) + 1] = {0};
    memcpy(mempcpy(words, command, sizeof command), macros, sizeof macros);

    FILE *header = tmpfile();
    if (!header)
        FAIL("cannot create a temporary file");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(header), STDOUT_FILENO);
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, words[0], &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_int_equal(fseek(header, 0, SEEK_SET), 0);
    return header;
}

/* An image is the kernel's argument of that access and type, and anything else is a zero. */
static void write_argument(FILE *source, const char *parameter)
{
    char first[64], second[64] = "";
    const char *star = strrchr(parameter, '*');
    if (sscanf(parameter, "%63s %63s", first, second) < 1 || (!star && strcmp(first, "void") == 0))
        return;
    if (star)
        fprintf(source, "(%.*s)0", (int)(star + 1 - parameter), parameter);
    else if (strstr(second, "image") == second)
        fprintf(source, "%s_%s", first, second);
    else if (strcmp(first, "reserve_id_t") == 0)
        fputs("CLK_NULL_RESERVE_ID", source);
    else if (strcmp(first, "clk_event_t") == 0)
        fputs("CLK_NULL_EVENT", source);
    else if (strcmp(first, "queue_t") == 0)
        fputs("CLK_NULL_QUEUE", source);
    else if (strchr(parameter, '['))
        fputs("(private size_t *)0", source);
    else if (strcmp(first, "sampler_t") == 0)
        fputs("sampler", source);
    else
        fprintf(source, "(%s)0", strcmp(first, "const") == 0 ? second : first);
}

/* A call without side effects is removed before it is checked, unless its result is kept. */
static void write_call(FILE *source, char *prototype)
{
    bool is_removable = strstr(prototype, "((const))") || strstr(prototype, "((pure))");
    char *parameters = strrchr(prototype, '('), *name = parameters;
    while (isalnum((unsigned char)name[-1]) || name[-1] == '_')
        name--;
    fprintf(source, "{ %s%.*s", is_removable ? "volatile __auto_type kept = " : "", (int)(++parameters - name), name);
    *strchrnul(parameters, ')') = '\0';
    while (parameters) {
        write_argument(source, strsep(&parameters, ","));
        fputs(parameters ? "," : "); }\n", source);
    }
}

static void write_parameters(FILE *source)
{
    const char *accesses[] = {"read_only", "write_only", "read_write"};
    const char *types[] = {"1d", "1d_buffer", "1d_array", "2d", "2d_array", "2d_depth", "2d_array_depth", "3d"};
    for (size_t a = 0; a < COUNT_OF(accesses); a++)
        for (size_t t = 0; t < COUNT_OF(types); t++)
            fprintf(source, "%s image%s_t %s_image%s_t, ", accesses[a], types[t], accesses[a], types[t]);
    fputs("sampler_t sampler", source);
}

/* The header declares what the specifications lack: writes of blocks to images that are read-only, levels of those that
 * are read and written, and another extension's prefetches. */
static bool is_mistake(const char *declaration)
{
    int commas = 0;
    for (const char *at = declaration; *at; at++)
        commas += *at == ',';
    return (strstr(declaration, "block_write") && strstr(declaration, "read_only")) ||
           (strstr(declaration, "read_write") && commas >= 3) || strstr(declaration, "block_prefetch");
}

CPU_TEST(every_declared_builtin_is_defined)
{
    char *text, *declaration = NULL;
    size_t text_size, capacity = 0, calls = 0;
    FILE *header = preprocess_header(), *source = open_memstream(&text, &text_size);
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(", source);
    write_parameters(source);
    fputs(") {\n", source);
    while (getdelim(&declaration, &capacity, ';', header) > 0) {
        if (strstr(declaration, "overloadable") && !is_mistake(declaration)) {
            write_call(source, declaration);
            calls++;
        }
    }
    fputs("}", source);
    fclose(source);
    fclose(header);
    const char *program = format_text(cl, "%s", text);
    free(text);
    free(declaration);

    assert_true(calls > 10000);
    build_program(cl, program, "-cl-std=CL3.0 -w");
}
