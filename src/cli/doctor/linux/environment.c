/* The variables that choose drivers. */
#include "cli/doctor/linux/system.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

void fix_by_unsetting(struct doctor *doctor, const char *variable)
{
    fix(doctor, "unset %s", variable);
}

static size_t count_named(struct driver_list list)
{
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        count += !list.drivers[i].implicit;
    drivers_free(&list);
    return count;
}

static bool is_offered(const struct driver_list *list, const char *library)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->drivers[i].library && strcmp(list->drivers[i].library, library) == 0)
            return true;
    return false;
}

static void check_vendors_variable(struct doctor *doctor, const char *name)
{
    const char *value = getenv(name);
    if (!value || !*value)
        return;
    struct driver_list offered = drivers_find(vendors_folder(doctor));
    char *hidden = NULL;
    for (char **file = icd_files(doctor); *file; file++) {
        char *library = keep(doctor, string_format("%s", system_file(doctor, *file + strlen(doctor->root))));
        if (!is_offered(&offered, library) && !is_offered(&offered, string_trim(library)))
            string_append(&hidden, "%s%s", hidden ? ", " : "", basename(*file));
    }
    keep(doctor, hidden);
    bool is_missing = strchr(value, '/') && !os_path_exists(value);
    if (!count_named(offered) || is_missing)
        finding(doctor, LEVEL_FAULT, "environment", "%s is %s, which %s, so it hides every driver.", name, value,
                is_missing ? "does not exist" : "holds no .icd file");
    else if (hidden)
        finding(doctor, LEVEL_WARNING, "environment", "%s is %s, which hides the system's %s.", name, value, hidden);
    else
        return;
    fix_by_unsetting(doctor, name);
}

void check_driver_variables(struct doctor *doctor)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    check_vendors_variable(doctor, vendors && *vendors ? "OCL_ICD_VENDORS" : "OPENCL_VENDOR_PATH");
}
