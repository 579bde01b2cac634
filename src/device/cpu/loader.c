#include "device/cpu/loader.h"

#include "toolchain/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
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

bool kernel_load(const struct kernel_request *request, struct loaded_kernel *loaded, struct text *log)
{
    *loaded = (struct loaded_kernel){.memory_file = -1};
    struct text code = {0}, path = {0};
    if (kernel_compile(request, &code, &path, log) == BUILD_SUCCEEDED) {
        if (path.size && !path.failed)
            loaded->library = dlopen(path.data, LOAD_FLAGS);
        if (!loaded->library) /* There is no cache, or it is mounted noexec, or it has just been emptied. */
            load_from_memory(&code, request->name, loaded, log);
    }
    text_free(&code);
    text_free(&path);
    if (loaded->library && !(loaded->kernel = dlsym(loaded->library, CPU_KERNEL_SYMBOL)))
        text_print(log, "error: cannot load kernel %s: %s\n", request->name, dlerror());
    if (loaded->kernel)
        explain_kernel(loaded->kernel->explanation);
    else
        kernel_unload(loaded);
    return loaded->kernel != NULL;
}

void kernel_unload(const struct loaded_kernel *loaded)
{
    if (loaded->library)
        dlclose(loaded->library);
    if (loaded->memory_file >= 0)
        close(loaded->memory_file);
}

static bool load_variant(const struct device *device, struct variant *variant, struct text *log)
{
    (void)device;
    return kernel_load(&variant->request, &((struct cpu_variant *)variant)->loaded, log);
}

static void unload_variant(const struct device *device, struct variant *variant)
{
    (void)device;
    kernel_unload(&((struct cpu_variant *)variant)->loaded);
}

const struct variant_loader cpu_loader = {sizeof(struct cpu_variant), load_variant, unload_variant};
