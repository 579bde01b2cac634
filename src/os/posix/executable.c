/* The application's own file, as a debugger sees it. */
#include "os/library.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool lies_within(uint64_t offset, uint64_t size, size_t file_size)
{
    return offset <= file_size && size <= file_size - offset;
}

/* Linux reads no sections, so a program that runs may still have damaged ones. */
static uintptr_t find_variable(const char *file, size_t size, const char *name)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)file;
    if (!lies_within(header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)), size))
        return 0;
    const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(file + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if ((table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) || table->sh_link >= header->e_shnum ||
            !lies_within(table->sh_offset, table->sh_size, size))
            continue;
        const ElfW(Sym) *symbols = (const ElfW(Sym) *)(file + table->sh_offset);
        for (const ElfW(Sym) *symbol = symbols; symbol < symbols + table->sh_size / sizeof *symbols; symbol++) {
            uint64_t text = sections[table->sh_link].sh_offset + symbol->st_name;
            if (ELF64_ST_BIND(symbol->st_info) != STB_LOCAL && symbol->st_shndx != SHN_UNDEF &&
                lies_within(text, strlen(name) + 1, size) && !strcmp(file + text, name))
                return symbol->st_value;
        }
    }
    return 0;
}

void *os_executable_variable(const char *name)
{
    int descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (file == MAP_FAILED)
        return NULL;
    uintptr_t address = find_variable(file, size, name);
    munmap(file, size);
    return address ? (void *)(_r_debug.r_map->l_addr + address) : NULL;
}
