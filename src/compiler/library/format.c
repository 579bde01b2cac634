#include "compiler/library/format.h"

#include "compiler/support/fail.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const struct pack *pack_open(const char *path)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status))
        fail("cannot read the builtin library %s: %m", path);
    size_t size = (size_t)status.st_size;
    const struct pack *pack = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (pack == MAP_FAILED || size < sizeof *pack || pack->size != size)
        fail("the builtin library %s is damaged", path);
    return pack;
}
