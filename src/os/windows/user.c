#include "os/windows/user.h"

#include "os/process.h"
#include "os/thread.h"
#include "os/windows/files.h"

#include <aclapi.h>

static union {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} found;

static void find_user(void)
{
    static SID nobody = {SID_REVISION, 1, {SECURITY_NULL_SID_AUTHORITY}, {SECURITY_NULL_RID}};
    found.token.User.Sid = &nobody;
    HANDLE token;
    DWORD size;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        GetTokenInformation(token, TokenUser, &found, sizeof found, &size);
        CloseHandle(token);
    }
}

PSID own_user(void)
{
    static struct os_once once;
    os_once(&once, find_user);
    return found.token.User.Sid;
}

uint32_t os_user_id(void)
{
    return *GetSidSubAuthority(own_user(), *GetSidSubAuthorityCount(own_user()) - 1U);
}

bool is_trusted_user(PSID user)
{
    return EqualSid(user, own_user()) || IsWellKnownSid(user, WinLocalSystemSid) ||
           IsWellKnownSid(user, WinBuiltinAdministratorsSid);
}

/* What an administrator makes belongs to all the administrators. */
bool is_own(HANDLE handle)
{
    PSID owner;
    PSECURITY_DESCRIPTOR descriptor;
    if (GetSecurityInfo(handle, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL, NULL, &descriptor))
        return false;
    bool is_trusted = owner && is_trusted_user(owner);
    LocalFree(descriptor);
    return is_trusted;
}
