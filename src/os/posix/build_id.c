#include "os/file.h"
#include "os/install.h"
#include "util/numbers.h"

#include <elf.h>

static size_t find_in_notes(struct os_file file, const Elf64_Phdr *notes, unsigned char id[MOST_BUILD_ID_BYTES])
{
    Elf64_Nhdr note;
    for (uint64_t at = notes->p_offset;
         at < notes->p_offset + notes->p_filesz && os_file_read(file, at, &note, sizeof note);
         at += round_up(note.n_descsz, sizeof(Elf64_Word))) {
        at += sizeof note + round_up(note.n_namesz, sizeof(Elf64_Word));
        size_t size = min_size(note.n_descsz, MOST_BUILD_ID_BYTES);
        if (note.n_type == NT_GNU_BUILD_ID && os_file_read(file, at, id, size))
            return size;
    }
    return 0;
}

size_t os_build_id(const char *path, unsigned char id[MOST_BUILD_ID_BYTES])
{
    struct os_file file;
    if (!os_file_open(&file, path, OS_FILE_READ))
        return 0;
    Elf64_Ehdr header;
    Elf64_Phdr segments[32];
    size_t size = 0, count = os_file_read(file, 0, &header, sizeof header) ? header.e_phnum : 0;
    if (count && count <= ARRAY_LENGTH(segments) &&
        os_file_read(file, header.e_phoff, segments, count * sizeof *segments))
        for (size_t index = 0; index < count && !size; index++)
            if (segments[index].p_type == PT_NOTE)
                size = find_in_notes(file, &segments[index], id);
    os_file_close(file);
    return size;
}
