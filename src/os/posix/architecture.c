#include "os/library.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

/* The fields that are read here lie at the same place in the 64-bit header. */
static bool read_header(const char *path, Elf32_Ehdr *header)
{
    FILE *file = fopen(path, "rbe");
    bool is_elf = file && fread(header, sizeof *header, 1, file) == 1 && !memcmp(header->e_ident, ELFMAG, SELFMAG);
    if (file)
        fclose(file);
    return is_elf;
}

const char *os_foreign_architecture(const char *path)
{
    Elf32_Ehdr own, other;
    if (!read_header(path, &other))
        return "";
    if (!read_header("/proc/self/exe", &own) ||
        (own.e_machine == other.e_machine && own.e_ident[EI_CLASS] == other.e_ident[EI_CLASS]))
        return NULL;
    switch (other.e_machine) {
    case EM_386: return "32-bit x86";
    case EM_X86_64: return "x86-64";
    case EM_ARM: return "32-bit ARM";
    case EM_AARCH64: return "64-bit ARM";
    default: return "another architecture";
    }
}
