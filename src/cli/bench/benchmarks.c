#include "cli/bench/benchmarks.h"

#define BANDWIDTH "GB/s", 1e9
#define GIGA(what) "G" what "/s", 1e9
#define MEGA(what) "M" what "/s", 1e6
#define GFLOPS "GFLOPS", 1e9
#define LATENCY "us", 0
#define LAUNCHES "launches/ms", 1e3

const struct benchmark benchmarks[] = {
    {"memory.global-read", BANDWIDTH, bench_global_memory, GLOBAL_READ},
    {"memory.global-write", BANDWIDTH, bench_global_memory, GLOBAL_WRITE},
    {"memory.global-copy", BANDWIDTH, bench_global_memory, GLOBAL_COPY},
    {"memory.local", BANDWIDTH, bench_small_memory, SPACE_LOCAL},
    {"memory.constant", BANDWIDTH, bench_small_memory, SPACE_CONSTANT},
    {"memory.image", BANDWIDTH, bench_image_memory, 0},
    {"arithmetic.int", GIGA("op"), bench_arithmetic, TYPE_INT},
    {"arithmetic.long", GIGA("op"), bench_arithmetic, TYPE_LONG},
    {"arithmetic.float", GFLOPS, bench_arithmetic, TYPE_FLOAT},
    {"arithmetic.double", GFLOPS, bench_arithmetic, TYPE_DOUBLE},
    {"arithmetic.half", GFLOPS, bench_arithmetic, TYPE_HALF},
    {"maths.sqrt", GIGA("call"), bench_maths, MATHS_SQRT},
    {"maths.exp", GIGA("call"), bench_maths, MATHS_EXP},
    {"maths.log", GIGA("call"), bench_maths, MATHS_LOG},
    {"maths.sin", GIGA("call"), bench_maths, MATHS_SIN},
    {"maths.pow", GIGA("call"), bench_maths, MATHS_POW},
    {"atomics.one-counter", MEGA("op"), bench_atomics, ATOMICS_ONE_COUNTER},
    {"atomics.spread", MEGA("op"), bench_atomics, ATOMICS_SPREAD},
    {"atomics.local", MEGA("op"), bench_atomics, ATOMICS_LOCAL},
    {"transfer.copy-to-device", BANDWIDTH, bench_transfer, COPY_TO_DEVICE},
    {"transfer.copy-from-device", BANDWIDTH, bench_transfer, COPY_FROM_DEVICE},
    {"transfer.copy-on-device", BANDWIDTH, bench_transfer, COPY_ON_DEVICE},
    {"transfer.map-to-device", BANDWIDTH, bench_transfer, MAP_TO_DEVICE},
    {"transfer.map-from-device", BANDWIDTH, bench_transfer, MAP_FROM_DEVICE},
    {"transfer.map-host-pointer", BANDWIDTH, bench_transfer, MAP_HOST_POINTER},
    {"launch.round-trip", LATENCY, bench_launch, LAUNCH_ROUND_TRIP},
    {"launch.queued", LATENCY, bench_launch, LAUNCH_QUEUED},
    {"threads.1", LAUNCHES, bench_threads, 1},
    {"threads.2", LAUNCHES, bench_threads, 2},
    {"threads.4", LAUNCHES, bench_threads, 4},
    {"threads.8", LAUNCHES, bench_threads, 8},
    {"application.blur", MEGA("pixel"), bench_blur, 0},
    {"application.resize", MEGA("pixel"), bench_resize, 0},
    {"application.histogram", BANDWIDTH, bench_histogram, 0},
    {"application.matrix-product", GFLOPS, bench_matrix_product, 0},
    {"application.sha256", MEGA("hash"), bench_sha256, 0},
};
const size_t benchmark_count = ARRAY_LENGTH(benchmarks);
