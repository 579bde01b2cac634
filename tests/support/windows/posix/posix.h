/* What the tests use of POSIX and mingw lacks, as far as they use it. Every file includes this first, so the headers
 * beside it are empty. */
#ifndef CLARION_TESTS_POSIX_H
#define CLARION_TESTS_POSIX_H

#include <direct.h>
#include <io.h>
#include <malloc.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int setenv(const char *name, const char *value, int overwrites);
int unsetenv(const char *name);
_Noreturn void errx(int status, const char *format, ...);
int rand_r(unsigned *seed);
#define program_invocation_short_name "test"
int32_t jrand48(unsigned short state[3]);

#define M_PIl 3.141592653589793238462643383279502884L
#define M_PI_2l (M_PIl / 2)
#define exp10l(x) powl(10, x)

/* mingw's does not know "%1$s". */
int vasprintf_by_position(char **text, const char *format, va_list arguments);
#define vasprintf vasprintf_by_position

#define mkdir(path, mode) _mkdir(path)
#define utimensat(folder, path, times, flags) (-1)
int memfd_create(const char *name, unsigned flags);

int posix_memalign(void **block, size_t alignment, size_t size);
#define FREE_ALIGNED _aligned_free

enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 0, MAP_ANONYMOUS = 0 };
#define getpagesize() 4096
void *mmap(void *start, size_t size, int protection, int flags, int file, long offset);
int mprotect(void *start, size_t size, int protection);
int munmap(void *start, size_t size);
int mincore(void *start, size_t size, unsigned char *is_resident);

/* Of the thread's own group. */
typedef uint64_t cpu_set_t;
int sched_getaffinity(int thread, size_t size, cpu_set_t *cores);
#define CPU_COUNT(cores) __builtin_popcountll(*(cores))
#define CPU_AND(result, a, b) (*(result) = *(a) & *(b))

/* Only * is special. */
enum { FNM_EXTMATCH };
int fnmatch(const char *pattern, const char *name, int flags);

typedef struct {
    size_t gl_pathc;
    char **gl_pathv;
} glob_t;
int glob(const char *pattern, int flags, void *on_error, glob_t *found);
void globfree(glob_t *found);

#endif
