/* usage: ptx-check FOLDER [PTXAS]
 *
 * Compiles each kernel of each program binary in the folder to PTX, which NVIDIA's assembler must then accept. Removes
 * the programs that pass. */
#include "abi/gpu_launch.h"
#include "abi/metadata.h"
#include "support/settings.h"
#include "toolchain/toolchain.h"

#include <ctype.h>
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_JOBS = 64 };

static const char *assembler;
static glob_t programs;
static atomic_size_t programs_taken, kernels, failures;

static bool assembles(const struct text *ptx, const char *program, struct text *log)
{
    char path[] = "/tmp/clarion-ptx-XXXXXX";
    int file = mkostemp(path, O_CLOEXEC), status = -1;
    if (file < 0 || write(file, ptx->data, ptx->size) != (ssize_t)ptx->size)
        err(EXIT_FAILURE, "cannot write the PTX of %s", program);
    close(file);
    const char *command[] = {assembler, "-arch=sm_90", "-O0", "-o", "/dev/null", path, NULL};
    pid_t child;
    if (posix_spawnp(&child, assembler, NULL, NULL, (char **)command, environ) == 0)
        waitpid(child, &status, 0);
    if (status == 0)
        unlink(path);
    else
        text_print(log, "%s refused %s\n", assembler, path);
    return status == 0;
}

/* The assembler accepts an access through a register that nothing writes. LLVM leaves one where it cannot cast. */
static bool has_every_address(const char *ptx, struct text *log)
{
    for (const char *use = ptx; (use = strstr(use, "[%r")); use++) {
        char name[32];
        int length = (int)strcspn(use + 1, "+],");
        snprintf(name, sizeof name, "%.*s", length, use + 1);
        const char *other = ptx;
        while ((other = strstr(other + 1, name)) && (other[-1] == '[' || isdigit(other[length])))
            continue;
        if (!other) {
            text_print(log, "nothing writes the address %s\n", name);
            return false;
        }
    }
    return true;
}

/* The assembler can get these wrong, and no test without a GPU would show that. */
static bool avoids_faulty_instructions(const char *ptx, struct text *log)
{
    static const char *const faulty[] = {"\n\tneg.s32", "\n\tmax.s16", "\n\tmax.u16", "\n\tmin.s16", "\n\tmin.u16"};
    for (size_t i = 0; i < sizeof faulty / sizeof *faulty; i++) {
        const char *found = strstr(ptx, faulty[i]);
        if (found) {
            text_print(log, "it has%.40s\n", found + 1);
            return false;
        }
    }
    return true;
}

/* What an ordinary, large launch promises. */
static void specialise(struct kernel_request *request, const struct kernel_metadata *kernel)
{
    const struct argument_metadata *arguments = (const void *)(request->module->metadata.data + kernel->arguments);
    for (uint32_t i = 0; i < kernel->argument_count && i < MAX_SPECIALISED_ARGUMENTS; i++)
        request->variant.distinct_buffers |= (uint64_t)(arguments[i].kind == ARGUMENT_BUFFER) << i;
    request->variant.round_arguments = request->variant.distinct_buffers;
    request->variant.small_ids = true;
    request->variant.scale = SCALE_LARGE;
    request->variant.knows_local_size = kernel->flags & KERNEL_USES_GROUPS;
    const uint32_t usual_size[] = {64, 2, 1};
    for (int i = 0; i < 3 && (kernel->flags & KERNEL_USES_GROUPS); i++)
        request->variant.extent[i] =
            kernel->required_local_size[i] ? (uint32_t)kernel->required_local_size[i] : usual_size[i];
}

static bool check_kernels(const struct module *module, const char *path, struct text *log)
{
    const char *block = module->metadata.data;
    const struct program_metadata *program = (const void *)block;
    const struct kernel_metadata *kernel = (const void *)(block + program->kernels);
    for (uint32_t i = 0; i < program->kernel_count; i++, kernel++, kernels++) {
        struct kernel_request request = {
            .target = target_find("sm_90"), .module = module, .name = block + kernel->name};
        /* To halve the time, each kernel takes one of the two roads, and the same one in every run. */
        if ((module->bitcode.size / 4 + i) % 2)
            specialise(&request, kernel);
        struct text ptx = {0};
        bool passed = kernel_emit(&request, OUTPUT_ASSEMBLY, &ptx, log) == BUILD_SUCCEEDED &&
                      strstr(text_string(&ptx), ".entry") && has_every_address(ptx.data, log) &&
                      avoids_faulty_instructions(ptx.data, log) && (!assembler || assembles(&ptx, path, log));
        text_free(&ptx);
        if (!passed) {
            text_print(log, "in the %s variant of the kernel %s\n",
                       request.variant.small_ids ? "specialised" : "general", request.name);
            return false;
        }
    }
    return true;
}

static void check_program(const char *path)
{
    struct text binary = {0}, log = {0};
    struct module unpacked = {0}, module = {0};
    if (!text_read_file(&binary, path))
        err(EXIT_FAILURE, "cannot read %s", path);
    const char *fault = module_unpack(binary.data, binary.size, &unpacked);
    if (!fault && module_rebuild(&unpacked, "", &module, &log) == BUILD_SUCCEEDED &&
        check_kernels(&module, path, &log)) {
        unlink(path);
    } else {
        printf("FAILED %s: %s\n", path, fault ? fault : text_string(&log));
        failures++;
    }
    module_free(&module);
    module_free(&unpacked);
    text_free(&binary);
    text_free(&log);
}

static void *work(void *unused)
{
    for (size_t next; (next = programs_taken++) < programs.gl_pathc;)
        check_program(programs.gl_pathv[next]);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3)
        errx(2, "usage: ptx-check FOLDER [PTXAS]");
    if (chdir(argv[1]) != 0)
        err(2, "cannot enter %s", argv[1]);
    assembler = argv[2];
    if (glob("*", 0, NULL, &programs) != 0)
        errx(EXIT_SKIPPED, "no test has left a program since the last check");

    pthread_t threads[MAX_JOBS];
    long jobs = 0, cores = sysconf(_SC_NPROCESSORS_ONLN);
    while (jobs < cores && jobs < MAX_JOBS && pthread_create(&threads[jobs], NULL, work, NULL) == 0)
        jobs++;
    while (jobs > 0)
        pthread_join(threads[--jobs], NULL);
    printf("%zu kernels became PTX, %s; %zu of %zu programs failed\n", kernels,
           assembler ? "which ptxas accepted" : "but there is no ptxas to check it", failures, programs.gl_pathc);
    return failures || !kernels ? EXIT_FAILURE : EXIT_SUCCESS;
}
