#include "os/library.h"

#include "os/file.h"

#include <windows.h>

const char *os_foreign_architecture(const char *path)
{
    struct os_file file;
    if (!os_file_open(&file, path, OS_FILE_READ))
        return "";
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS32 headers;
    bool is_image = os_file_read(file, 0, &start, sizeof start) && start.e_magic == IMAGE_DOS_SIGNATURE &&
                    os_file_read(file, (DWORD)start.e_lfanew, &headers, sizeof headers) &&
                    headers.Signature == IMAGE_NT_SIGNATURE;
    os_file_close(file);
    if (!is_image)
        return "";
    switch (headers.FileHeader.Machine) {
    case IMAGE_FILE_MACHINE_AMD64: return NULL;
    case IMAGE_FILE_MACHINE_I386: return "32-bit x86";
    case IMAGE_FILE_MACHINE_ARM64: return "64-bit ARM";
    default: return "another architecture";
    }
}
