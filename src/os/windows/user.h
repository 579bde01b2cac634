#ifndef CLARION_OS_WINDOWS_USER_H
#define CLARION_OS_WINDOWS_USER_H

#include <stdbool.h>
#include <windows.h>

/* The user that this process runs as. */
PSID own_user(void);

/* That user, or one who could take the user's files anyway: the system and the administrators. */
bool is_trusted_user(PSID user);

#endif
