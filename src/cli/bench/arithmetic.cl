/* CHAINS independent chains of multiply-adds, enough to cover the instruction's latency. The operands and the number of
 * rounds come from the host, and the lanes start differently, so a compiler can neither fold nor share any of them. */
#ifdef EXTENSION_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef EXTENSION_FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define EACH_CHAIN(step) JOIN(REPEAT, CHAINS)(step)
#define START(chain) VECTOR(TYPE) x##chain = CONVERT(TYPE, table[get_local_id(0) + chain]);
#ifdef INTEGER
#define STEP(chain) x##chain = x##chain * factor + addend;
#else
#define STEP(chain) x##chain = mad(x##chain, factor, addend);
#endif
#define GATHER(chain) sum += CONVERT(uint, x##chain);

kernel void run(global uint *output, global const VECTOR(uint) * table, uint rounds, uint a, uint b)
{
    VECTOR(TYPE) factor = (TYPE)a, addend = (TYPE)b;
    EACH_CHAIN(START)
    for (uint round = 0; round < rounds; round++) {
        /* clang-format off */
        EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP)
        EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP)
        EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP)
        EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP) EACH_CHAIN(STEP)
        /* clang-format on */
    }
    VECTOR(uint) sum = 0;
    EACH_CHAIN(GATHER)
    output[get_global_id(0)] = SUM_LANES(sum);
}
