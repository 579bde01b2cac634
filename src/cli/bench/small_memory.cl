/* Neighbouring work-items read neighbouring vectors, again and again. Where each round starts depends on the host's
 * values, so no read can be hoisted or shared. */
#define READ(step) sum##step += row[32 * step];
#define START(step) VECTOR(uint) sum##step = 0;
#define GATHER(step) total += sum##step;

#ifdef IN_LOCAL
#define TABLE_SPACE global const
#define SPACE local
#else
#define TABLE_SPACE constant
#define SPACE constant
#endif

kernel void run(global uint *output, TABLE_SPACE VECTOR(uint) * table, uint rounds, uint a, uint b)
{
#ifdef IN_LOCAL
    local VECTOR(uint) tile[TABLE_LENGTH];
    for (uint i = get_local_id(0); i < TABLE_LENGTH; i += get_local_size(0))
        tile[i] = table[i];
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    constant VECTOR(uint) *tile = table;
#endif
    REPEAT8(START)
    for (uint round = 0; round < rounds; round++) {
        SPACE VECTOR(uint) *row = tile + get_local_id(0) + (round * a & b);
        REPEAT8(READ)
    }
    VECTOR(uint) total = 0;
    REPEAT8(GATHER)
    output[get_global_id(0)] = SUM_LANES(total);
}
