/* Windows cannot fork. So a service is a server for each request in progress, which the application keeps for its next
 * one. Each server has a spare process, which has started ahead and will be its next worker. Both kinds read what they
 * are to do from standard input, and the first byte there tells which they are. */
#ifndef CLARION_OS_WINDOWS_SERVICE_H
#define CLARION_OS_WINDOWS_SERVICE_H

#include <stdbool.h>
#include <windows.h>

enum role { ROLE_SERVER = 1, ROLE_WORKER };

struct helper {
    HANDLE process, input;
};

struct helper_start {
    enum role role;
    const wchar_t *program;              /* its path */
    wchar_t *command_line, *environment; /* With none, it gets this process's. */
    HANDLE output, job;                  /* It joins the job, if there is one. */
};

/* It has no console, and holds no user's folder and no other handle of this process. Fails with errno set. */
bool helper_start(struct helper *helper, const struct helper_start *start);
void helper_close(struct helper *helper);

/* The number that a copy of the handle has in the helper; or null, with errno set. */
HANDLE helper_give(const struct helper *helper, HANDLE handle);

/* What no application will want to delete. */
const wchar_t *neutral_folder(void);

/* The application's message to a server. The path of its working folder follows. */
struct invitation {
    HANDLE channel;
    size_t folder_size;
};

/* In a server: says where the next workers are to run. */
void prepare_workers(const wchar_t *folder, size_t folder_size);
_Noreturn void become_worker(HANDLE input);

/* In a server or worker: the files of os/worker.h. */
enum { MOST_FILES = 6 };

/* What a worker writes to; null if there is no such file. */
HANDLE file_writing_end(int number);
bool file_adopt(int number, HANDLE writing_end);
/* Keeps what workers write, until one of the two objects is signalled or the time has passed. */
void files_collect(const HANDLE ends[2], unsigned milliseconds);

#endif
