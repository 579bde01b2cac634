/* The limit on a compiler's memory covers the processes that it starts for the pieces of a huge kernel. */
#include "os/worker.h"
#include "support/harness.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 << 20 };

static int ready[2];
static char *volatile block;

static void take_memory(void)
{
    block = malloc(BLOCK_BYTES);
    memset(block, 1, BLOCK_BYTES);
}

static void compile_piece(const void *grows, __attribute__((unused)) size_t size)
{
    if (grows)
        take_memory();
    if (write(ready[1], "", 1) == 1)
        pause();
}

static void compile_whole(const void *pieces_grow, __attribute__((unused)) size_t size)
{
    take_memory();
    for (int i = 0; i < 2; i++)
        os_worker_start(&(struct os_worker){0}, compile_piece, pieces_grow, sizeof(bool));
    pause();
}

static bool passes_two_blocks(const void *pieces_grow)
{
    struct os_worker worker = {.most_bytes = 2 * BLOCK_BYTES};
    assert_int_equal(pipe(ready), 0);
    assert_true(os_worker_start(&worker, compile_whole, pieces_grow, sizeof(bool)));
    for (int i = 0; i < 2; i++)
        assert_int_equal(read(ready[0], &(char){0}, 1), 1);
    bool is_too_large = os_worker_is_too_large(&worker);
    os_worker_stop(&worker);
    return is_too_large;
}

HOST_TEST(pieces_count_for_what_they_do_not_share)
{
    if (IS_SANITISED)
        skip();
    assert_false(passes_two_blocks(NULL));
    assert_true(passes_two_blocks(""));
}
