/* The kernels, pages and templates under src/cli, which the build puts inside the command. */
#ifndef CLARION_CLI_SUPPORT_EMBEDDED_H
#define CLARION_CLI_SUPPORT_EMBEDDED_H

struct embedded_file {
    const char *path, *text;
};
extern const struct embedded_file embedded_files[];

/* The path is relative to src/cli, such as "bench/atomics.cl", and must exist. */
const char *embedded_text(const char *path);

#endif
