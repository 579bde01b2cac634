#include "os/opencl.h"

#include "os/library.h"

#include <stdlib.h>
#include <string.h>

const char os_loader_name[] = "libOpenCL";
const char *const os_vendors_folder = "/etc/OpenCL/vendors";
const bool os_can_preload = true;

void *os_open_loader(void)
{
    void *library = os_library_open("libOpenCL.so.1", OS_LIBRARY_LAZY, NULL);
    return library ? library : os_library_open("libOpenCL.so", OS_LIBRARY_LAZY, NULL);
}

/* Loaders drop one final newline and nothing else. Being more forgiving would show devices that programs cannot see. */
const char *os_library_in_icd_file(char *text)
{
    size_t length = strlen(text);
    if (length && text[length - 1] == '\n')
        text[length - 1] = '\0';
    return text;
}

void os_list_registered_drivers(os_path_visitor *visit, void *data)
{
    (void)visit, (void)data;
}

void os_list_registered_layers(os_path_visitor *visit, void *data)
{
    (void)visit, (void)data;
}

char *os_loader_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? strdup(value) : NULL;
}

bool os_loaders_ignore_variables(void)
{
    return false;
}
