/* OpenCL.dll, and what compiling against it needs. */
#include "cli/doctor/windows/system.h"

#include "cli/opencl/child.h"
#include "cli/support/files.h"
#include "os/library.h"

#include <string.h>

enum { LOADER_SECONDS = 20 };

/* Each with a function that it added. A program that imports one which the loader lacks does not start. */
static const char *const versions[][2] = {
    {"1.0", "clGetPlatformIDs"},
    {"1.1", "clCreateSubBuffer"},
    {"1.2", "clCreateImage"},
    {"2.0", "clSVMAlloc"},
    {"2.1", "clCloneKernel"},
    {"2.2", "clSetProgramReleaseCallback"},
    {"3.0", "clCreateBufferWithProperties"},
};

static void count_versions(void *path)
{
    const char *reason;
    void *library = os_library_open(*(char **)path, 0, &reason);
    if (!library)
        child_fail("cannot be loaded: %s", reason);
    size_t count = 0;
    while (count < ARRAY_LENGTH(versions) && os_library_symbol(library, versions[count][1]))
        count++;
    if (!count)
        child_fail("has none of OpenCL's functions");
    child_send(json_integer((json_int_t)count));
}

static const char *own_loader(struct doctor *doctor)
{
    return native_path(doctor, keep(doctor, own_path("bin/OpenCL.dll")));
}

static void fix_by_replacing(struct doctor *doctor, const char *loader)
{
    if (strcasestr(loader, "\\System32\\"))
        fix(doctor, "update the graphics driver, which brings a new one");
    else
        fix(doctor, "take its folder off the PATH");
    fix(doctor, "copy %s beside the program", shell_word(doctor, own_loader(doctor)));
}

static void examine_loader(struct doctor *doctor, const char *loader)
{
    const char *architecture = os_foreign_architecture(loader);
    if (architecture && *architecture) {
        finding(doctor, LEVEL_FAULT, "loader-architecture",
                "%s is for %s, so 64-bit programs stop with error 0xc000007b.", loader, architecture);
        fix_by_replacing(doctor, loader);
        return;
    }
    json_t *result = child_run(
        &(struct child){.work = count_versions, .context = CARGO(loader, carry_text), .seconds = LOADER_SECONDS});
    size_t count = (size_t)json_integer_value(json_array_get(json_object_get(result, "records"), 0));
    if (!count)
        finding(doctor, LEVEL_FAULT, "no-loader", "%s %s.", loader,
                member_text(json_object_get(result, "failure"), "reason"));
    else if (count < ARRAY_LENGTH(versions))
        finding(doctor, LEVEL_WARNING, "stale-loader",
                "%s is for OpenCL %s, so a program that uses a later function, such as %s, cannot start.", loader,
                versions[count - 1][0], versions[count][1]);
    else
        finding(doctor, LEVEL_OK, "loader", "OpenCL.dll is %s", loader);
    if (count < ARRAY_LENGTH(versions))
        fix_by_replacing(doctor, loader);
    json_decref(result);
}

static void check_development_files(struct doctor *doctor)
{
    const char *include = keep(doctor, own_path("include")), *lib = keep(doctor, own_path("lib"));
    if (os_path_exists(format(doctor, "%s/CL/cl.h", include)) && os_path_exists(format(doctor, "%s/OpenCL.lib", lib))) {
        finding(doctor, LEVEL_OK, "development", "Programs can be built: cl /I%s program.c %s",
                shell_word(doctor, native_path(doctor, include)),
                shell_word(doctor, native_path(doctor, format(doctor, "%s/OpenCL.lib", lib))));
        return;
    }
    finding(doctor, LEVEL_WARNING, "no-headers", "Clarion's headers or import libraries are missing from %s.",
            native_path(doctor, keep(doctor, own_path(""))));
    fix(doctor, "install Clarion again");
}

void check_loader(struct doctor *doctor)
{
    const char *loader = keep(doctor, os_find_system_library(os_loader_name));
    if (loader) {
        examine_loader(doctor, native_path(doctor, loader));
    } else {
        finding(doctor, LEVEL_FAULT, "no-loader",
                "There is no OpenCL.dll in the system or on the PATH, so OpenCL programs cannot start.");
        fix(doctor, "add %s to the PATH, as Clarion's installer does",
            native_path(doctor, keep(doctor, own_path("bin"))));
        fix(doctor, "install the graphics driver from the GPU's maker");
    }
    check_development_files(doctor);
}

void fix_by_showing(struct doctor *doctor, const struct device *device)
{
    detail(doctor, "Old loaders do not read the keys of display adapters. Most read no OCL_ICD_VENDORS, "
                   "and no variable at all for an administrator.");
    fix_by_registering(doctor, device->driver->library);
    fix(doctor, "copy %s beside the program", shell_word(doctor, own_loader(doctor)));
}
