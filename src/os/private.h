/* Folders whose contents no other user can change. Names are looked up in the open folder, so it does not matter what
 * becomes of its path. A failure gives false, with errno set. */
#ifndef CLARION_OS_PRIVATE_H
#define CLARION_OS_PRIVATE_H

#include "os/file.h"
#include "os/handle.h"

/* What errno is when the system has no objection, but a folder or file is not private. */
enum { OS_OWNED_BY_OTHER = -1, OS_WRITABLE_BY_OTHERS = -2 };

struct os_folder {
    intptr_t number;
};

/* The folder that holds it must be private too, or another user could swap it. */
bool os_private_open(struct os_folder *folder, const char *path, bool may_create);
void os_private_close(struct os_folder folder);

/* Whether this is a private folder that can be written, or could be made one. It changes nothing. */
bool os_private_examine(const char *path);

bool os_private_read(struct os_folder folder, const char *name, struct os_file *file);
/* The name must be new. */
bool os_private_create(struct os_folder folder, const char *name, struct os_file *file);
bool os_private_rename(struct os_folder folder, const char *from, const char *to);
void os_private_remove(struct os_folder folder, const char *name);
void os_private_list(struct os_folder folder,
                     void (*visit)(const char *name, const struct os_file_status *status, void *data), void *data);

enum os_lock_result { OS_LOCK_TAKEN, OS_LOCK_BUSY, OS_LOCK_UNAVAILABLE };

/* Locks a file against other threads and processes, without waiting. The lock lasts until the handle is closed, or
 * this process ends. One that is busy gives the time when it was made or last renewed. */
enum os_lock_result os_private_lock(struct os_folder folder, const char *name, bool may_create, struct os_handle *lock,
                                    uint64_t *renewed_at);
void os_lock_renew(const struct os_handle *lock);

/* A file's full path, to be freed; or null if another user could make that path lead to something else. */
char *os_private_path(const char *path);

/* Makes or finds a folder that no other user can even read, where anybody may have put something of that name. */
bool os_make_secret_folder(const char *path);

#endif
