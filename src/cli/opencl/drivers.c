#include "cli/opencl/drivers.h"

#include "cli/support/files.h"
#include "cli/support/strings.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

static bool same_library(const char *first, const char *second)
{
    return first && second && *first && (strcmp(first, second) == 0 || os_is_same_file(first, second));
}

/* Takes the driver's strings. */
static void add_driver(struct driver_list *list, struct driver driver)
{
    for (size_t i = 0; i < list->count; i++) {
        if (same_library(list->drivers[i].library, driver.library)) {
            free(driver.library);
            free(driver.icd_file);
            return;
        }
    }
    list->drivers = reallocate(list->drivers, list->count + 1, sizeof driver);
    list->drivers[list->count++] = driver;
}

/* Loaders drop one final newline and nothing else. Being more forgiving would show devices that programs cannot see. */
static void add_icd_file(struct driver_list *list, const char *folder, const char *name)
{
    char *path = folder ? string_format("%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name)
                        : string_format("%s", name);
    char *library = read_whole_file(path, NULL);
    if (library && string_ends_with(library, "\n"))
        library[strlen(library) - 1] = '\0';
    add_driver(list, (struct driver){.library = library ? library : allocate(1, 1), .icd_file = path});
}

struct listing {
    struct driver_list *list;
    const char *folder;
};

static void add_if_icd_file(const char *name, void *data)
{
    const struct listing *listing = data;
    if (string_ends_with(name, ".icd"))
        add_icd_file(listing->list, listing->folder, name);
}

static bool add_folder(struct driver_list *list, const char *folder)
{
    return os_list_folder(folder, add_if_icd_file, &(struct listing){list, folder});
}

/* OCL_ICD_VENDORS is a folder, an .icd file (in the vendors folder or by its path) or a library. */
static void add_chosen(struct driver_list *list, const char *choice, const char *vendors_folder)
{
    if (add_folder(list, choice))
        return;
    if (string_ends_with(choice, ".icd"))
        add_icd_file(list, strchr(choice, '/') || os_path_exists(choice) ? NULL : vendors_folder, choice);
    else
        add_driver(list, (struct driver){.library = string_format("%s", choice)});
}

static void add_libraries(struct driver_list *list, const char *libraries)
{
    while (libraries && *(libraries += strspn(libraries, ":"))) {
        int length = (int)strcspn(libraries, ":");
        add_driver(list, (struct driver){.library = string_format("%.*s", length, libraries)});
        libraries += length;
    }
}

struct driver_list drivers_find(const char *vendors_folder)
{
    struct driver_list list = {0};
    const char *moved_folder = getenv("OPENCL_VENDOR_PATH"), *choice = getenv("OCL_ICD_VENDORS");
    if (moved_folder && *moved_folder)
        vendors_folder = moved_folder;
    add_libraries(&list, getenv("OCL_ICD_FILENAMES"));
    if (choice && *choice)
        add_chosen(&list, choice, vendors_folder);
    else
        add_folder(&list, vendors_folder);
    add_driver(&list, (struct driver){.implicit = true});

    char *own = own_path(OWN_DRIVER);
    if (os_path_exists(own))
        add_driver(&list, (struct driver){.library = own, .implicit = true});
    else
        free(own);
    return list;
}

void drivers_free(struct driver_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->drivers[i].library);
        free(list->drivers[i].icd_file);
    }
    free(list->drivers);
}

const char *driver_label(const struct driver *driver)
{
    if (driver->icd_file)
        return driver->icd_file;
    return driver->library ? driver->library : "libOpenCL";
}
