#include "device/cpu/processor.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <xmmintrin.h>

#define KERNEL_FLOAT_MODE 0x1f80

void processor_name(char *name, size_t size)
{
    enum { FIRST_BRAND_LEAF = 2, BRAND_LEAVES = 3 };
    unsigned words[4 * BRAND_LEAVES + 1] = {0};
    for (unsigned leaf = 0, *word = words; leaf < BRAND_LEAVES; leaf++, word += 4)
        __cpuid(0x80000000U + FIRST_BRAND_LEAF + leaf, word[0], word[1], word[2], word[3]);
    const char *brand = (const char *)words + strspn((const char *)words, " ");
    size_t length = strlen(brand);
    while (length && brand[length - 1] == ' ')
        length--;
    snprintf(name, size, "%.*s", length ? (int)length : INT_MAX, length ? brand : "x86-64 processor");
}

uint32_t processor_signature(void)
{
    unsigned words[4];
    __cpuid(1, words[0], words[1], words[2], words[3]);
    return words[0];
}

enum processor_design processor_design(void)
{
    if (__builtin_cpu_is("znver1") || __builtin_cpu_is("amdfam15h"))
        return AMDS_DESIGN_BEFORE_ZEN_2;
    return __builtin_cpu_is("intel") ? INTELS_DESIGN : USUAL_DESIGN;
}

bool processor_has_late_avx512(void)
{
    return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512ifma") &&
           __builtin_cpu_supports("gfni") && __builtin_cpu_supports("avx512vpopcntdq") &&
           __builtin_cpu_supports("avx512bitalg");
}

uint64_t enter_kernel_float_mode(void)
{
    unsigned state = _mm_getcsr();
    _mm_setcsr(KERNEL_FLOAT_MODE);
    return state;
}

void restore_float_state(uint64_t state)
{
    _mm_setcsr((unsigned)state);
}

#endif
