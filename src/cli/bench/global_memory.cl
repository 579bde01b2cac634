/* Word i of a filled buffer is PATTERN(i) + salt. */
#define LANES1 0
#define LANES4 (uint4)(0, 1, 2, 3)
#define LANES16 (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

kernel void fill(global VECTOR(uint) * to, uint salt)
{
    uint id = get_global_id(0);
    to[id] = PATTERN(id * WIDTH + JOIN(LANES, WIDTH)) + salt;
}

kernel void copy(global VECTOR(uint) * to, global const VECTOR(uint) * from)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

/* Each work-item sums 16 vectors: its own run of them, as a CPU's prefetcher likes, or one in each of its group's rows,
 * which a GPU coalesces. */
#define READ(step) total += first[step * stride];

kernel void sum(global uint *sums, global const VECTOR(uint) * from)
{
#if OWN_RUN
    size_t stride = 1;
    global const VECTOR(uint) *first = from + 16 * get_global_id(0);
#else
    size_t stride = get_local_size(0);
    global const VECTOR(uint) *first = from + 16 * get_group_id(0) * stride + get_local_id(0);
#endif
    VECTOR(uint) total = 0;
    REPEAT16(READ)
    sums[get_global_id(0)] = SUM_LANES(total);
}
