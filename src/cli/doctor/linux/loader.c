/* libOpenCL, and what compiling against it needs. */
#include "cli/doctor/linux/system.h"

#include "cli/opencl/child.h"
#include "os/library.h"

#include <stdlib.h>
#include <string.h>

enum { LOADER_SECONDS = 20 };

static void send_loader_path(void *context)
{
    (void)context;
    void *library = os_open_loader();
    if (!library)
        child_fail("there is no loader");
    child_send(json_text(os_library_path(library)));
}

static const char *find_loader(struct doctor *doctor)
{
    if (*doctor->root)
        return find_library(doctor, "libOpenCL.so{.1,}", false);
    json_t *result = child_run(&(struct child){.work = send_loader_path, .seconds = LOADER_SECONDS});
    const char *path = json_string_value(json_array_get(json_object_get(result, "records"), 0));
    path = path ? format(doctor, "%s", path) : NULL;
    json_decref(result);
    return path;
}

static void report_no_loader(struct doctor *doctor)
{
    const char *unloadable = find_library(doctor, "libOpenCL.so.1", false);
    const char *foreign = find_library(doctor, "libOpenCL.so.1", true);
    finding(doctor, LEVEL_FAULT, "no-loader", "There is no usable libOpenCL.so.1, so no OpenCL program can start.");
    if (unloadable) {
        detail(doctor, format(doctor, "%s exists, but the dynamic linker does not load it.", unloadable));
        fix(doctor, "%sldconfig", as_root());
    } else if (foreign) {
        detail(doctor, format(doctor, "%s is for %s.", foreign, os_foreign_architecture(foreign)));
    }
    fix(doctor, "%s", install_command(doctor, PACKAGE_LOADER));
}

static void check_development_files(struct doctor *doctor, const char *loader)
{
    const char *folder = format(doctor, "%.*s", (int)(basename(loader) - loader), loader);
    bool has_link = find_library(doctor, "libOpenCL.so", false) || string_ends_with(loader, ".so");
    bool has_headers = system_has(doctor, "/usr/{,local/}include/CL/cl.h");
    const char *search = getenv("LD_LIBRARY_PATH") && !strstr(folder, "/usr/lib") && !string_starts_with(folder, "/lib")
                             ? format(doctor, " -L%s", shell_word(doctor, folder))
                             : "";
    if (!has_link) {
        finding(doctor, LEVEL_WARNING, "no-link", "There is no libOpenCL.so, so linking with -lOpenCL fails.");
        fix(doctor, "%s", install_command(doctor, PACKAGE_DEVELOPMENT));
        fix(doctor, "cc program.c%s -l:libOpenCL.so.1", search);
    }
    if (!has_headers) {
        char **elsewhere = system_paths(doctor, "/{usr/local,opt}/{cuda,rocm}*/include/CL/cl.h");
        finding(doctor, LEVEL_WARNING, "no-headers", "There is no CL/cl.h, so OpenCL programs cannot be compiled.");
        fix(doctor, "%s", install_command(doctor, PACKAGE_DEVELOPMENT));
        if (*elsewhere)
            fix(doctor, "cc -I%s program.c",
                shell_word(doctor, format(doctor, "%.*s", (int)(strlen(*elsewhere) - strlen("/CL/cl.h")), *elsewhere)));
    }
    if (has_link && has_headers)
        finding(doctor, LEVEL_OK, "development",
                "Programs can be built, with the library last: cc program.c%s -lOpenCL", search);
}

void check_loader(struct doctor *doctor)
{
    const char *loader = find_loader(doctor);
    if (!loader) {
        report_no_loader(doctor);
        return;
    }
    finding(doctor, LEVEL_OK, "loader", "libOpenCL is %s", loader);
    check_development_files(doctor, loader);
}

/* Loaders read different variables, and in different ways. Rather than guess which this is, each spelling is tried. */
void fix_by_showing(struct doctor *doctor, const struct device *device)
{
    const struct driver *driver = device->driver;
    const char *file = driver->icd_file ? driver->icd_file : "";
    const char *folder = format(doctor, "%.*s", (int)(basename(file) - file), file);
    const struct {
        const char *name, *value;
    } settings[] = {
        {"OCL_ICD_VENDORS", folder}, {"OCL_ICD_VENDORS", driver->library}, {"OCL_ICD_FILENAMES", driver->library}};
    for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
        if (*settings[i].value && loader_shows(device->platform, settings[i].name, settings[i].value)) {
            detail(doctor,
                   "ocl-icd ignores OCL_ICD_FILENAMES. Other loaders ignore OPENCL_VENDOR_PATH, and take only a "
                   "folder for OCL_ICD_VENDORS; NVIDIA's needs its final slash.");
            fix(doctor, "export %s=%s", settings[i].name, shell_word(doctor, settings[i].value));
            return;
        }
    }
    detail(doctor, "Either libOpenCL is one vendor's own and no ICD loader, or the driver lacks cl_khr_icd.");
    fix(doctor, "%s", install_command(doctor, PACKAGE_LOADER));
}
