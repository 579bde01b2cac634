#include "os/install.h"

#include "os/library.h"
#include "os/thread.h"
#include "os/windows/files.h"

#include <string.h>

const char os_program_suffix[] = ".exe";
const bool os_paths_have_backslashes = true;

static char *own_file;

/* The driver's threads outlive a FreeLibrary. */
__attribute__((constructor)) static void stay_loaded(void)
{
    os_library_pin((const void *)&own_file);
}

static void find_own_file(void)
{
    const char *loaded = os_library_path((void *)os_library_pin((const void *)&own_file));
    HANDLE file = open_path(loaded, 0, OPEN_EXISTING, 0);
    if (file) {
        own_file = path_of_handle(file);
        CloseHandle(file);
    }
    if (!own_file) /* Some virtual drives cannot tell. */
        own_file = strdup(loaded);
}

const char *os_own_file(void)
{
    static struct os_once once;
    os_once(&once, find_own_file);
    return own_file ? own_file : "";
}

/* Where an address, relative to the loaded program, lies in its file; or 0. */
static uint64_t offset_of_address(struct os_file file, uint64_t headers_at, const IMAGE_NT_HEADERS64 *headers,
                                  DWORD address)
{
    uint64_t at = headers_at + offsetof(IMAGE_NT_HEADERS64, OptionalHeader) + headers->FileHeader.SizeOfOptionalHeader;
    IMAGE_SECTION_HEADER section;
    for (unsigned index = 0; index < headers->FileHeader.NumberOfSections &&
                             os_file_read(file, at + index * sizeof section, &section, sizeof section);
         index++)
        if (address - section.VirtualAddress < section.SizeOfRawData)
            return (uint64_t)section.PointerToRawData + address - section.VirtualAddress;
    return 0;
}

/* The linker leaves the hash in a CodeView record, after four letters. */
static size_t read_build_id(struct os_file file, unsigned char id[MOST_BUILD_ID_BYTES])
{
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS64 headers;
    IMAGE_DEBUG_DIRECTORY entry;
    if (!os_file_read(file, 0, &start, sizeof start) || start.e_magic != IMAGE_DOS_SIGNATURE ||
        !os_file_read(file, (DWORD)start.e_lfanew, &headers, sizeof headers))
        return 0;
    DWORD address = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG].VirtualAddress;
    uint64_t at = offset_of_address(file, (DWORD)start.e_lfanew, &headers, address);
    bool is_read = at && os_file_read(file, at, &entry, sizeof entry) && entry.Type == IMAGE_DEBUG_TYPE_CODEVIEW &&
                   os_file_read(file, entry.PointerToRawData + sizeof(DWORD), id, sizeof(GUID));
    return is_read ? sizeof(GUID) : 0;
}

size_t os_build_id(const char *path, unsigned char id[MOST_BUILD_ID_BYTES])
{
    struct os_file file;
    if (!os_file_open(&file, path, OS_FILE_READ))
        return 0;
    size_t size = read_build_id(file, id);
    os_file_close(file);
    return size;
}
