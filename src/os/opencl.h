/* Where this system keeps OpenCL, and the ways of its loaders. */
#ifndef CLARION_OS_OPENCL_H
#define CLARION_OS_OPENCL_H

#include "os/path.h"

/* What messages call the library that programs link. */
extern const char os_loader_name[];
/* Opens the one that a program gets unless it brings its own, or returns null. */
void *os_open_loader(void);

/* The folder of .icd files, or null where drivers are in a registry. */
extern const char *const os_vendors_folder;
/* What a loader makes of such a file's text, which this may change. */
const char *os_library_in_icd_file(char *text);

/* The libraries in the registry, in the order in which they are loaded. */
void os_list_registered_drivers(os_path_visitor *visit, void *data);
void os_list_registered_layers(os_path_visitor *visit, void *data);

/* Whether a library can be put in front of the loader, as LD_PRELOAD does. */
extern const bool os_can_preload;

/* A copy of its value; null if it is empty, or if whoever set it has fewer rights than this process. */
char *os_loader_variable(const char *name);
/* Whether the programs that this process starts have such rights that common loaders read no variable. */
bool os_loaders_ignore_variables(void);

#endif
