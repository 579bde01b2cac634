/* Running the clarion command as a user does. What these return lasts until the program ends. */
#ifndef CLARION_TESTS_CLI_COMMAND_H
#define CLARION_TESTS_CLI_COMMAND_H

#include "support/harness.h"

#include <jansson.h>

#define COMMAND_PATH TEST_BUILD_DIR "/bin/clarion"
#define DRIVERS TEST_BUILD_DIR "/tests/cli/drivers"
#define POCL_ICD "/etc/OpenCL/vendors/pocl.icd"

struct outcome {
    int status; /* as a shell gives it */
    const char *out, *err;
    json_t *json; /* standard output, if it is JSON */
};

/* Runs a program, found on the PATH, in the scratch folder. Leading words such as "NAME=value" set its environment. */
__attribute__((sentinel)) struct outcome run_words(const char *first, ...);
#define RUN(...) run_words(__VA_ARGS__, NULL)
/* The command, offered Clarion alone or the drivers of a folder or .icd file. */
#define CLARION(...) RUN(COMMAND_PATH, __VA_ARGS__)
#define CLARION_WITH(vendors, ...) RUN(formatted("OCL_ICD_VENDORS=%s", vendors), COMMAND_PATH, __VA_ARGS__)

/* A new vendors folder with these test drivers, such as "crashing", or "pocl" for Debian's, in this order. */
const char *vendors_of(const char *const *names);
#define VENDORS(...) vendors_of((const char *const[]){__VA_ARGS__, NULL})

/* The absolute path of a name in this program's scratch folder, which is removed at exit. */
const char *scratch(const char *name);
/* Makes the folders above it too, and returns its absolute path. */
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);
const char *read_bytes(const char *path, size_t *size);
__attribute__((format(printf, 1, 2))) const char *formatted(const char *format, ...);

/* Follows a path such as "devices.0.name", and fails the test if there is nothing there. */
json_t *at(json_t *value, const char *path);
#define TEXT_AT(value, path) json_string_value(at(value, path))
#define NUMBER_AT(value, path) json_integer_value(at(value, path))
/* The first object in the array whose member has this text, or NULL. */
json_t *entry_with(json_t *array, const char *key, const char *text);

/* These show the command's output when they fail. */
#define ASSERT_EXIT(outcome, expected) check_exit((outcome), (expected), __FILE__, __LINE__)
#define ASSERT_ONE_LINE_ERROR(outcome, expected, part) check_error((outcome), (expected), (part), __FILE__, __LINE__)
void check_exit(struct outcome outcome, int expected, const char *file, int line);
void check_error(struct outcome outcome, int expected, const char *part, const char *file, int line);

#endif
