#include "os/posix/own_group.h"

#include <grp.h>
#include <pwd.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A group whose record is longer has other members. */
enum { RECORD_BYTES = 4096 };

static bool has_only(const struct group *group, const struct passwd *user)
{
    for (char *const *member = group->gr_mem; *member; member++)
        if (strcmp(*member, user->pw_name) != 0)
            return false;
    return group->gr_gid == user->pw_gid && strcmp(group->gr_name, user->pw_name) == 0;
}

static bool look_up(uid_t user_id, gid_t group_id)
{
    struct passwd user, *found_user = NULL;
    struct group group, *found_group = NULL;
    char *records = calloc(2, RECORD_BYTES);
    if (records && getpwuid_r(user_id, &user, records, RECORD_BYTES, &found_user) == 0)
        getgrgid_r(group_id, &group, records + RECORD_BYTES, RECORD_BYTES, &found_group);
    bool is_own = found_user && found_group && has_only(&group, &user);
    free(records);
    return is_own;
}

/* Looking up may ask a server, so the last answer of each kind is kept. */
bool is_own_group(gid_t group)
{
    static _Atomic uint64_t last_own = UINT64_MAX, last_shared = UINT64_MAX;
    uid_t user = geteuid();
    uint64_t pair = (uint64_t)user << 32 | group;
    if (pair != last_own && pair != last_shared)
        *(look_up(user, group) ? &last_own : &last_shared) = pair;
    return pair == last_own;
}
