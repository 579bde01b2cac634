/* For host tests that need a process of their own, and what the system says about a process. */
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

/* For main. Windows starts a child afresh: there the first does not return in one of in_new_process, and the second
 * relies on the child making the same calls of it as its parent did. */
void run_body_if_child(void);
bool run_in_child(bool (*function)(void *), void *argument);

/* Runs the body in a process that has not used OpenCL, with a variable set unless that is NULL. It must return true.
 * The result is what it wrote to standard error. On Windows the body does not see what the test has put in variables.
 */
const char *in_new_process(const char *variable, const char *value, bool (*body)(void));

/* Null if there is none. */
cl_device_id find_cpu(void);
struct fixture *open_cpu(void);

/* Skips the test in a build that has no compiler. */
void need_compiler(void);

/* Null if the driver, which must be loaded, does not export it. */
void *driver_symbol(const char *name);

/* After the first, the cache is the sub-folder "cache" of the build folder, or of the one that the second was given. */
void make_cache_movable(void);
void keep_cache_in(const char *folder);

void write_file(const char *path, const char *text);
void remove_folder(const char *folder);

struct capture {
    int file, saved;
};

/* The second gives what has gone to standard output since the first. */
struct capture capture_output(void);
char *captured_text(struct fixture *cl, struct capture capture);

/* The rest is for Linux alone. */

/* Starts the body in a copy of this process. It must return true, and may use assertions. */
pid_t start_process(bool (*body)(void));
bool process_succeeds(pid_t process);

/* Puts an empty file system in memory over a folder, for this process and its children alone. The process must have
 * one thread. Containers often forbid this, so call skip_without_private_mounts before starting it. */
void mount_privately(const char *folder, unsigned long flags, const char *options);
void skip_without_private_mounts(void);

/* How many paths match a pattern, such as the descriptors or threads in /proc/self. */
size_t count_paths(const char *pattern);
/* How many of this process's mappings have that text in their line of /proc/self/maps. */
size_t count_mappings(const char *part);

#endif
