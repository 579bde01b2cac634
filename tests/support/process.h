/* For host tests that need a process of their own, and what Linux says about a process. */
#ifndef CLARION_TESTS_PROCESS_H
#define CLARION_TESTS_PROCESS_H

#include "support/checks.h"
#include "support/fixture.h"

#include <sys/types.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITISED true
#else
#define IS_SANITISED false
#endif

/* Starts the body in a copy of this process. It must return true, and may use assertions. */
pid_t start_process(bool (*body)(void));
bool process_succeeds(pid_t process);

/* Runs the body in a process that has not used OpenCL, with a variable set unless that is NULL. It must return true.
 * The result is what it wrote to standard error. */
const char *in_new_process(const char *variable, const char *value, bool (*body)(void));

/* Null if there is none. */
cl_device_id find_cpu(void);
struct fixture *open_cpu(void);

/* Puts an empty file system in memory over a folder, for this process and its children alone. The process must have
 * one thread. Containers often forbid this, so call skip_without_private_mounts before starting it. */
void mount_privately(const char *folder, unsigned long flags, const char *options);
void skip_without_private_mounts(void);

/* How many paths match a pattern, such as the descriptors or threads in /proc/self. */
size_t count_paths(const char *pattern);
/* How many of this process's mappings have that text in their line of /proc/self/maps. */
size_t count_mappings(const char *part);

void write_file(const char *path, const char *text);
void remove_folder(const char *folder);

#endif
