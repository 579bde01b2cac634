#include "os/cores.h"

#include "os/library.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static bool asks_openmp_to_bind(void)
{
    static const char *const variables[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
    for (size_t i = 0; i < ARRAY_LENGTH(variables); i++)
        if (environment_text(variables[i]))
            return true;
    return false;
}

static void add_places(struct cores *cores, void *openmp)
{
    int (*count_places)(void) = (int (*)(void))os_library_symbol(openmp, "omp_get_num_places");
    int (*count_cores)(int) = (int (*)(int))os_library_symbol(openmp, "omp_get_place_num_procs");
    void (*list_cores)(int, int *) = (void (*)(int, int *))os_library_symbol(openmp, "omp_get_place_proc_ids");
    int *list = count_places && count_cores && list_cores ? calloc(MAX_CORES, sizeof *list) : NULL;
    for (int place = 0; list && place < count_places(); place++) {
        list_cores(place, list);
        for (int i = 0; i < count_cores(place); i++)
            cores_add(cores, (size_t)list[i]);
    }
    free(list);
}

/* Places that are listed by hand may leave cores out. OpenMP still knows how many there were, and a mask is inherited.
 */
static void add_inherited(struct cores *cores, void *openmp)
{
    int (*count_given)(void) = (int (*)(void))os_library_symbol(openmp, "omp_get_num_procs");
    struct cores parents;
    if (!count_given || sched_getaffinity(getppid(), sizeof parents, (cpu_set_t *)&parents) != 0)
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(parents.words); i++)
        parents.words[i] |= cores->words[i];
    if (cores_count(&parents) == (unsigned)count_given())
        *cores = parents;
}

static bool ask_openmp(void *openmp, void *cores)
{
    add_places(cores, openmp);
    add_inherited(cores, openmp);
    return true;
}

/* OpenMP binds the main thread to its first place, perhaps before main starts. Its library is known by the start of its
 * name, since Python's packages bring copies with names of their own. */
static void undo_openmp_binding(struct cores *cores)
{
    static const char *const names[] = {"/libgomp", "/libomp.", "/libomp-", "/libiomp5"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (os_try_loaded_libraries(names[i], ask_openmp, cores))
            return;
}

void os_cores_of_process(struct cores *cores)
{
    unsigned online = (unsigned)get_nprocs();
    memset(cores, 0, sizeof *cores);
    /* The main thread's mask: the calling thread may have been given one core of the process's many. */
    if (sched_getaffinity(getpid(), sizeof *cores, (cpu_set_t *)cores) != 0)
        for (size_t core = 0; core < online; core++)
            cores_add(cores, core);
    if (cores_count(cores) < online && asks_openmp_to_bind())
        undo_openmp_binding(cores);
}
