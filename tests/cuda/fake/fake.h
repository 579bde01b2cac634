/* A stand-in for NVIDIA's driver, with two GPUs and a third that is too old. Their memory is the host's, and each
 * stream is a thread. It runs no PTX: a launch calls a function of the test's. It aborts on a call that would be wrong
 * or slow on a real GPU, such as one without a context, or a copy of pageable memory. */
#ifndef CLARION_TESTS_CUDA_FAKE_H
#define CLARION_TESTS_CUDA_FAKE_H

#include "abi/gpu_launch.h"
#include "device/cuda/library.h"

#include <stdatomic.h>

#define FAKE_MEMORY_SIZE ((size_t)1 << 30)
#define FAKE_MAX_GRID_X 1000
#define FAKE_MAX_GRID_Y_AND_Z 10
#define FAKE_TEXTURE_ALIGNMENT 256
#define FAKE_PITCH_ALIGNMENT 32
#define FAKE_ILLEGAL_ADDRESS 700
#define FAKE_LOAD_LOG "line 7: the fake disliked it"

#define DECLARE_FUNCTION(name, symbol, ...) cuda_result symbol(__VA_ARGS__);
CUDA_FUNCTIONS(DECLARE_FUNCTION)

#define NUMBER_FUNCTION(name, symbol, ...) FAKE_##symbol,
enum fake_function { CUDA_FUNCTIONS(NUMBER_FUNCTION) FAKE_FUNCTION_COUNT };

struct cuda_array {
    struct cuda_array_shape shape;
    size_t row_bytes;
    unsigned char pixels[];
};

struct fake_texture {
    struct cuda_resource resource;
    struct cuda_sampler sampler;
};

struct fake_launch {
    int gpu;
    unsigned grid[3], block[3], shared_bytes;
    struct gpu_launch header;
    const struct fake_texture *texture; /* the first, or NULL */
    void *arguments[4];                 /* the start of the block */
};

struct fake_cuda {
    _Atomic unsigned calls[FAKE_FUNCTION_COUNT];
    _Atomic cuda_result next_result[FAKE_FUNCTION_COUNT]; /* an error that the next call gives */
    _Atomic size_t bytes_copied, bytes_allocated;         /* the second of device memory */
    _Atomic bool is_paused;                               /* streams do nothing */

    /* Runs for each launch, on its stream's thread. An error that it returns is a fault, which stays. */
    cuda_result (*kernel)(const struct fake_launch *launch);
    size_t argument_size;

    char last_ptx[1 << 18]; /* as much as fits */
};

extern struct fake_cuda fake;

#define CALLS(symbol) atomic_load(&fake.calls[FAKE_##symbol])

/* How many contexts the calling thread has pushed. */
int fake_context_depth(void);

#endif
