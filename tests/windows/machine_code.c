/* Calling code that follows another system's convention, and the functions that it may call. */
#include "os/memory.h"
#include "os/windows/system_v.h"
#include "support/harness.h"
#include "support/windows/child.h"

#include <CL/cl_half.h>
#include <math.h>
#include <windows.h>

enum { STACK_BYTES = 1 << 20, REPORTED = 42 };

static void run_on_stack(void (*entry)(void), const void *argument)
{
    char *limit = os_stack_allocate(STACK_BYTES);
    call_on_stack(argument, NULL, 0, 0, limit, entry, limit + STACK_BYTES);
    os_stack_free(limit, STACK_BYTES);
}

/* Its frame is large enough to be probed. */
static SYSTEM_V void check_limits(bool *is_within)
{
    volatile char frame[STACK_BYTES / 2];
    frame[0] = 1;
    const NT_TIB *thread = (NT_TIB *)NtCurrentTeb();
    *is_within = (char *)thread->StackLimit < frame && frame < (char *)thread->StackBase;
}

HOST_TEST(the_system_knows_which_stack_a_thread_is_on)
{
    bool is_within = false;
    void *base = ((NT_TIB *)NtCurrentTeb())->StackBase;
    run_on_stack((void (*)(void))check_limits, &is_within);
    assert_true(is_within);
    assert_ptr_equal(((NT_TIB *)NtCurrentTeb())->StackBase, base);
}

static bool crash(void)
{
    /* push %rdi; movl $0, (%rdi); pop %rdi; ret */
    static const unsigned char instructions[] = {0x57, 0xc7, 0x07, 0, 0, 0, 0, 0x5f, 0xc3};
    char *code = memcpy(os_pages_allocate(sizeof instructions, 1, 0), instructions, sizeof instructions);
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    int word = 1;
    if (os_pages_make_code(code, sizeof instructions, NULL))
        run_on_stack((void (*)(void))code, &word);
    if (word == 0)
        run_on_stack((void (*)(void))code, NULL);
    return false;
}

static LONG report(EXCEPTION_POINTERS *exception)
{
    ExitProcess(exception->ExceptionRecord->ExceptionCode == STATUS_ACCESS_VIOLATION ? REPORTED : EXIT_FAILURE);
}

static bool crash_with_reporter(void)
{
    SetUnhandledExceptionFilter(report);
    return crash();
}

HOST_TEST(a_crash_in_loaded_code_reaches_the_applications_reporter_or_ends_it)
{
    assert_int_equal(run_new_process(NULL, NULL, crash_with_reporter).code, REPORTED);
    assert_int_equal(run_new_process(NULL, NULL, crash).code, STATUS_ACCESS_VIOLATION);
}

IMPORT(double, fma, double a, double b, double c);
IMPORT(float, fmaf, float a, float b, float c);
IMPORT(double, rint, double x);
IMPORT(double, __extendhfdf2, float half);
IMPORT(float, __truncdfhf2, double x);

static uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

/* Few bits and near powers make ties and cancellations common. Now and then it is any number. */
static double awkward_number(int bits)
{
    static const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 0x1p-1074, 0x1p-149, 0x1.fp1023, 0x1.fp127};
    if (random_bits() % 16 == 0)
        return specials[random_bits() % COUNT_OF(specials)];
    uint64_t sparse = random_bits();
    for (int i = 0; i < 2; i++)
        sparse &= random_bits();
    uint64_t digits = sparse >> (64 - bits) | (uint64_t)1 << (bits - 1) | 1;
    return ldexp(random_bits() % 2 ? (double)digits : -(double)digits,
                 (int)(random_bits() % (4 * (unsigned)bits)) - 3 * bits);
}

__attribute__((target("fma"))) static void compare_with_processor(void)
{
    for (int i = 0; i < 200000; i++) {
        double a = awkward_number(53), b = awkward_number(53), c = awkward_number(53);
        ASSERT_ELEMENTS(((double[]){system_v_fma(a, b, c)}), __builtin_fma(a, b, c));
        ASSERT_ELEMENTS(((double[]){system_v_rint(a)}), __builtin_rint(a));
        float x = (float)awkward_number(24), y = (float)awkward_number(24), z = (float)awkward_number(24);
        ASSERT_ELEMENTS(((float[]){system_v_fmaf(x, y, z)}), __builtin_fmaf(x, y, z));
    }
}

HOST_TEST(a_multiply_add_rounds_once)
{
    /* Rounding to a double first would make a tie of this. */
    assert_true(system_v_fmaf(0x1.000002p0F, 0x1.fffffcp-25F, 0x1.000002p0F) == 0x1.000002p0F);
    if (!__builtin_cpu_supports("fma"))
        skip();
    compare_with_processor();
}

static void expect_half(double x)
{
    float half = system_v___truncdfhf2(x);
    assert_int_equal(REINTERPRET(uint32_t, half), cl_half_from_double(x, CL_HALF_RTE));
}

HOST_TEST(every_half_converts_both_ways)
{
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        double x = system_v___extendhfdf2(REINTERPRET(float, bits));
        ASSERT_ELEMENTS((&x), cl_half_to_float((cl_half)bits));
        double next = cl_half_to_float((cl_half)(bits + 1)), tie = (x + (isinf(next) ? copysign(65536, x) : next)) / 2;
        if (!isfinite(tie))
            continue;
        expect_half(x);
        expect_half(tie);
        expect_half(nextafter(tie, 0));
        expect_half(nextafter(tie, 2 * tie));
    }
}
