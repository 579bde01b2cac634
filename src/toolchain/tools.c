#include "toolchain/tools.h"

#include "os/install.h"
#include "os/thread.h"

#include <stdio.h>
#include <string.h>

#define COMPILER_PATH "libexec/clarion/clarion-cc"
#define MOST_PATH_BYTES 4096

static char root[MOST_PATH_BYTES];

/* Returns the name that it removed. */
static const char *remove_last_name(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash)
        return "";
    *slash = '\0';
    return slash + 1;
}

/* This code's file is in ROOT/bin, ROOT/lib, or a folder for its architecture such as ROOT/lib/x86_64-linux-gnu. */
static void find_root(void)
{
    snprintf(root, sizeof root, "%s", os_own_file());
    remove_last_name(root);
    if (strstr(remove_last_name(root), "-linux-"))
        remove_last_name(root);
}

bool find_compiler(struct text *path, struct digest *identity, struct text *log)
{
    static struct os_once once;
    os_once(&once, find_root);
    text_print(path, "%s/" COMPILER_PATH "%s", root, os_program_suffix);
    unsigned char id[MOST_BUILD_ID_BYTES];
    size_t size = path->failed ? 0 : os_build_id(path->data, id);
    if (size)
        digest_add(identity, id, size);
    else if (!path->failed)
        text_print(log, "error: this install of Clarion lacks " COMPILER_PATH "%s, or cannot read it\n",
                   os_program_suffix);
    return size;
}
