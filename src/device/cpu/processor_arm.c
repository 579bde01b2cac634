#include "device/cpu/processor.h"

#ifdef __aarch64__

#include "os/machine.h"
#include "util/numbers.h"

#include <stdio.h>

#define KERNEL_FLOAT_MODE 0U
#define IMPLEMENTER_ARM 0x41

static const struct {
    unsigned part;
    const char *name;
} arm_cores[] = {
    {0xd03, "Cortex-A53"},  {0xd04, "Cortex-A35"}, {0xd05, "Cortex-A55"},   {0xd07, "Cortex-A57"},
    {0xd08, "Cortex-A72"},  {0xd09, "Cortex-A73"}, {0xd0b, "Cortex-A76"},   {0xd0c, "Neoverse-N1"},
    {0xd40, "Neoverse-V1"}, {0xd41, "Cortex-A78"}, {0xd42, "Cortex-A78AE"}, {0xd49, "Neoverse-N2"},
    {0xd4f, "Neoverse-V2"},
};

/* Always the first core's: the register itself would change as a thread moves between big and little cores. */
uint32_t processor_signature(void)
{
    return os_arm_signature();
}

void processor_name(char *name, size_t size)
{
    uint32_t signature = processor_signature(), implementer = signature >> 24, part = signature >> 4 & 0xfff;
    snprintf(name, size, "AArch64 processor");
    for (size_t i = 0; implementer == IMPLEMENTER_ARM && i < ARRAY_LENGTH(arm_cores); i++)
        if (arm_cores[i].part == part)
            snprintf(name, size, "ARM %s", arm_cores[i].name);
}

enum processor_design processor_design(void)
{
    return USUAL_DESIGN;
}

static void set_float_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

/* The mode and the flags are two registers. Writing the mode stalls the core, and is seldom needed. */
bool processor_has_late_avx512(void)
{
    return false;
}

uint64_t enter_kernel_float_mode(void)
{
    uint64_t mode, flags;
    __asm__ volatile("mrs %0, fpcr\nmrs %1, fpsr" : "=r"(mode), "=r"(flags));
    if (mode != KERNEL_FLOAT_MODE)
        set_float_mode(KERNEL_FLOAT_MODE);
    return mode << 32 | (uint32_t)flags;
}

void restore_float_state(uint64_t state)
{
    if (state >> 32 != KERNEL_FLOAT_MODE)
        set_float_mode(state >> 32);
    __asm__ volatile("msr fpsr, %0" : : "r"(state & UINT32_MAX));
}

#endif
