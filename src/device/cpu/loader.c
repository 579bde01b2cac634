#include "device/cpu/loader.h"

#include "abi/cpu_image.h"
#include "device/cpu/imports.h"
#include "device/cpu/profile/sampling.h"
#include "os/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The file is the compiler's own work, or has passed the cache's checks. */
static bool read_header(const struct text *file, struct cpu_image *image)
{
    errno = ENOEXEC;
    if (file->size < CPU_IMAGE_HEADER + sizeof *image)
        return false;
    memcpy(image, file->data + CPU_IMAGE_HEADER, sizeof *image);
    return image->magic == CPU_IMAGE_MAGIC &&
           file->size == (size_t)image->code_size + image->data_size + image->fixup_count * sizeof(struct cpu_fixup);
}

static void fill_pages(char *start, const struct cpu_image *image, const char *file)
{
    const char *data = file + image->code_size, *fixups = data + image->data_size;
    memcpy(start, file, image->code_size);
    if (image->data_size)
        memcpy(start + image->data_start, data, image->data_size);
    for (uint32_t index = 0; index < image->fixup_count; index++) {
        struct cpu_fixup fixup;
        uint64_t word;
        memcpy(&fixup, fixups + index * sizeof fixup, sizeof fixup);
        memcpy(&word, start + fixup.word, sizeof word);
        word += fixup.target == FIXUP_IMAGE_START ? (uintptr_t)start : import_address(fixup.target);
        memcpy(start + fixup.word, &word, sizeof word);
    }
}

/* A failure sets errno. */
static bool map_image(struct loaded_kernel *loaded, const struct text *file, const char *path)
{
    struct cpu_image image;
    if (!read_header(file, &image))
        return false;
    loaded->size = image.data_size ? (size_t)image.data_start + image.data_size : image.code_size;
    loaded->pages = os_pages_allocate(loaded->size, image.alignment, 0);
    if (!loaded->pages)
        return false;
    fill_pages(loaded->pages, &image, file->data);
    if (!os_pages_make_code(loaded->pages, image.code_size, path)) {
        os_pages_free(loaded->pages, loaded->size);
        return false;
    }
    loaded->kernel = (const struct cpu_kernel *)(loaded->pages + image.kernel);
    if (image.lines)
        loaded->samples = line_samples_create(loaded->pages, (const struct cpu_lines *)(loaded->pages + image.lines));
    loaded->shown = (struct shown_code){.start = loaded->pages, .size = image.code_size};
    return true;
}

static struct loaded_kernel *kernel_open(const char *name, const struct text *file, const struct text *path,
                                         struct text *log)
{
    struct loaded_kernel *loaded = calloc(1, sizeof *loaded);
    if (!loaded)
        return NULL;
    if (!map_image(loaded, file, path->size && !path->failed ? path->data : NULL)) {
        text_print(log, "error: cannot load kernel %s: %s\n", name, strerror(errno));
        free(loaded);
        return NULL;
    }
    show_to_debugger(&loaded->shown);
    show_to_profiler(&loaded->shown, name);
    explain_kernel(loaded->kernel->explanation);
    return loaded;
}

struct loaded_kernel *kernel_load(const struct kernel_request *request, struct text *log)
{
    struct text file = {0}, path = {0};
    bool is_compiled = kernel_compile(request, &file, &path, log) == BUILD_SUCCEEDED;
    struct loaded_kernel *loaded = is_compiled ? kernel_open(request->name, &file, &path, log) : NULL;
    text_free(&file);
    text_free(&path);
    return loaded;
}

void kernel_unload(struct loaded_kernel *loaded)
{
    if (!loaded)
        return;
    hide_from_debugger(&loaded->shown);
    free(loaded->samples);
    os_pages_free(loaded->pages, loaded->size);
    free(loaded);
}
