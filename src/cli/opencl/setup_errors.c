#include "cli/opencl/setup_errors.h"

#include "cli/support/strings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NEW_PROJECT "\n`clarion new` makes a project that has these settings, and `clarion doctor` gives the paths."

const struct setup_error setup_errors[] = {
    {"header-not-found", "The compiler cannot find OpenCL's headers.",
     "Their folder is not on its search path. Give it the folder that holds CL: with /I or Additional Include "
     "Directories for MSVC, and -I for gcc and clang.\n"
     "The source has <OpenCL/cl.h>, which only macOS has. Write <CL/cl.h>.\n"
     "It has <CL/cl.hpp>, which Khronos has replaced with <CL/opencl.hpp>." NEW_PROJECT,
     "C1083\nE1696", ".h: No such file\n.hpp: No such file\n.h' file not found\n.hpp' file not found"},
    {"library-not-found", "The linker cannot find OpenCL's library.",
     "Its folder is not on the search path. Give it with /LIBPATH or Additional Library Directories for MSVC, and -L "
     "for gcc and clang.\n"
     "A path with a space, such as one in Program Files, lacks its quotation marks.\n"
     "Only the library for running programs is installed. Linking needs OpenCL.lib for MSVC, libOpenCL.dll.a for "
     "mingw, and libOpenCL.so on Linux." NEW_PROJECT,
     "LNK1104\nLNK1181", "cannot find -lOpenCL\nunable to find library\nCould NOT find OpenCL"},
    {"unresolved-symbol", "The program calls OpenCL, but the linker was not given a library that has the function.",
     "MSVC: OpenCL.lib is missing from Linker > Input > Additional Dependencies, or is there only for another "
     "configuration or platform.\n"
     "gcc and mingw: -lOpenCL is missing, or comes before the files that use it. Put it last.\n"
     "The name looks like _clFinish@4: the project is for 32 bits (x86 or Win32), and the library for 64. Choose x64.\n"
     "Only some functions are missing: the library is older than the headers.\n"
     "The name ends in KHR, EXT or a vendor's: no library has it. Get it from "
     "clGetExtensionFunctionAddressForPlatform." NEW_PROJECT,
     "LNK2019\nLNK2001\nLNK1120", "unresolved external\nundefined reference\nundefined symbol"},
    {"wrong-architecture", "A 32-bit program and a 64-bit library have met, or the other way round.",
     "The project's platform is x86 or Win32, or the compiler is the 32-bit mingw. Clarion's libraries are for x64.\n"
     "The library path names lib\\Win32 or lib\\x86 of a vendor's SDK, in a 64-bit project.\n"
     "At start-up: the OpenCL.dll beside the program, or first on the PATH, is of the other kind. System32 holds the "
     "64-bit one, and SysWOW64 the 32-bit one.",
     "LNK4272\nLNK1112\n0xc000007b",
     "skipping incompatible\nfile format not recognized\nconflicts with\nwrong ELF class"},
    {"linked-the-dll", "MSVC's linker was given a file that is no import library.",
     "OpenCL.dll is among its inputs. Give it OpenCL.lib; the DLL is only for running the program.", "LNK1107",
     "invalid or corrupt file"},
    {"deprecated-function", "The headers are set to a version of OpenCL that has replaced this function.",
     "Define CL_TARGET_OPENCL_VERSION as 120 before including them, for a program that is to run on most drivers.\n"
     "Or define CL_USE_DEPRECATED_OPENCL_1_2_APIS. Visual Studio's SDL checks make this warning an error.",
     "C4996", "is deprecated\ndeclared deprecated"},
    {"loader-not-found", "The program cannot start, because the system has no OpenCL loader.",
     "Windows: no graphics driver with OpenCL is installed, or this is a virtual machine. Clarion's bin folder has an "
     "OpenCL.dll: put that folder on the PATH, or use `clarion run`.\n"
     "Linux: the ICD loader's package is not installed. `clarion doctor` names it.",
     "0xc0000135", "was not found\nis missing from\ncannot open shared object file"},
    {"entry-point-not-found", "The program cannot start, because the loader is older than a function that it uses.",
     "An old graphics driver or SDK left its loader in System32, or one lies beside the program. `clarion doctor` "
     "says which version it is. Update the driver, or copy Clarion's OpenCL.dll beside the program.",
     "0xc0000139", "entry point\nversion `OPENCL_"},
};
const size_t setup_error_count = ARRAY_LENGTH(setup_errors);

static bool has_any(const char *line, const char *parts, bool must_be_whole)
{
    char *copy = string_format("%s", parts), *rest = copy;
    bool is_found = false;
    for (const char *part; !is_found && (part = strsep(&rest, "\n"));)
        is_found = must_be_whole ? strcasecmp(line, part) == 0 : strcasestr(line, part) != NULL;
    free(copy);
    return is_found;
}

/* By the library, a header, or a name such as clFinish or __imp_clFinish. */
static bool is_about_opencl(const char *line)
{
    for (const char *at = line; (at = strstr(at, "cl")); at++)
        if ((at == line || !isalpha((unsigned char)at[-1])) && isupper((unsigned char)at[2]))
            return true;
    return has_any(line, "OpenCL\nCL/\nCL\\", false);
}

bool setup_error_matches(const struct setup_error *error, const char *text)
{
    bool matches = strcasecmp(text, error->name) == 0 || has_any(text, error->codes, true);
    char *copy = string_format("%s", text), *rest = copy;
    for (const char *line; !matches && (line = strsep(&rest, "\n"));)
        matches = is_about_opencl(line) && (has_any(line, error->codes, false) || has_any(line, error->phrases, false));
    free(copy);
    return matches;
}
