#include "device/cpu/loader.h"

#include "toolchain/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOAD_FLAGS (RTLD_NOW | RTLD_LOCAL)

/* The file stays open while it is loaded: dlopen knows a library by its path, and would answer a reused descriptor
 * with the old code. The path has this process's number, since a debugger would read "self" as itself. */
static void load_from_memory(const struct text *code, const char *name, struct loaded_kernel *loaded, struct text *log)
{
    char process[16] = "", path[64], file_name[64];
    snprintf(file_name, sizeof file_name, "clarion-%s", name);
    if (readlink("/proc/self", process, sizeof process - 1) < 0 ||
        (loaded->memory_file = create_memory_file(file_name, code->data, code->size, 0)) < 0) {
        text_print(log, "error: cannot load kernel %s: %s\n", name, strerror(errno));
        return;
    }
    snprintf(path, sizeof path, "/proc/%s/fd/%d", process, loaded->memory_file);
    loaded->library = dlopen(path, LOAD_FLAGS);
    if (!loaded->library)
        text_print(log, "error: cannot load kernel %s: %s\n", name, dlerror());
}

static struct loaded_kernel *kernel_open(const char *name, const struct text *code, const struct text *path,
                                         struct text *log)
{
    struct loaded_kernel *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return NULL;
    *loaded = (struct loaded_kernel){.memory_file = -1};
    if (path->size && !path->failed)
        loaded->library = dlopen(path->data, LOAD_FLAGS);
    if (!loaded->library) /* There is no cache, or it is mounted noexec, or it has just been emptied. */
        load_from_memory(code, name, loaded, log);
    if (loaded->library && !(loaded->kernel = dlsym(loaded->library, CPU_KERNEL_SYMBOL)))
        text_print(log, "error: cannot load kernel %s: %s\n", name, dlerror());
    if (!loaded->kernel) {
        kernel_unload(loaded);
        return NULL;
    }
    explain_kernel(loaded->kernel->explanation);
    return loaded;
}

struct loaded_kernel *kernel_load(const struct kernel_request *request, struct text *log)
{
    struct text code = {0}, path = {0};
    bool is_compiled = kernel_compile(request, &code, &path, log) == BUILD_SUCCEEDED;
    struct loaded_kernel *loaded = is_compiled ? kernel_open(request->name, &code, &path, log) : NULL;
    text_free(&code);
    text_free(&path);
    return loaded;
}

void kernel_unload(struct loaded_kernel *loaded)
{
    if (!loaded)
        return;
    if (loaded->library)
        dlclose(loaded->library);
    if (loaded->memory_file >= 0)
        close(loaded->memory_file);
    free(loaded);
}
