#include "cli/opencl/drivers.h"

#include "cli/support/files.h"
#include "cli/support/strings.h"
#include "loader/search.h"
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

static void add_named(const char *library, const char *icd_file, void *list)
{
    add_driver(list, (struct driver){.library = string_format("%s", library),
                                     .icd_file = icd_file ? string_format("%s", icd_file) : NULL});
}

struct driver_list drivers_find(const char *vendors_folder)
{
    struct driver_list list = {0};
    search_drivers(vendors_folder, add_named, &list);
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
    return driver->library ? driver->library : os_loader_name;
}
