/* Stands in for libFuzzer: gives a target each file that matches a pattern, then that file cut short and with a bit
 * flipped, at places all along it. */
#include "fuzz.h"
#include "toolchain/text.h"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

enum { MOST_PLACES = 400 };

static void try_input(const char *data, size_t size)
{
    uint8_t *copy = exact_copy(data, size);
    LLVMFuzzerTestOneInput(copy, size);
    free(copy);
}

static void replay(const char *path)
{
    fprintf(stderr, "%s\n", path);
    struct text seed = {0};
    PROMISE(text_read_file(&seed, path));
    try_input(seed.data, seed.size);
    size_t step = seed.size / MOST_PLACES | 1; /* odd, to reach each byte of a word */
    for (size_t place = 0; place < seed.size; place += step) {
        try_input(seed.data, place);
        seed.data[place] ^= 1 << place % 7;
        try_input(seed.data, seed.size);
        seed.data[place] ^= 1 << place % 7;
    }
    text_free(&seed);
}

int main(int argc, char **argv)
{
    glob_t seeds;
    PROMISE(argc == 2 && glob(argv[1], 0, NULL, &seeds) == 0);
    PROMISE(freopen("/dev/null", "w", stdout));
    for (size_t index = 0; index < seeds.gl_pathc; index++)
        replay(seeds.gl_pathv[index]);
    globfree(&seeds);
    return 0;
}
