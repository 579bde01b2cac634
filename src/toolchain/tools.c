#include "toolchain/tools.h"

#include "os/install.h"
#include "util/environment.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *own_path; /* below the root of the install */
    const char *usual_path;
    const char *name; /* on PATH */
    const char *package;
} tools[] = {
    [TOOL_COMPILER] = {.own_path = "libexec/clarion/clarion-cc"},
    [TOOL_BUILTINS] = {.own_path = "share/clarion/builtins.pack"},
};

static char root[PATH_MAX];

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

/* Takes back the path that was appended at `start`, unless it can be used. */
static bool keep_if_usable(struct text *path, size_t start, int mode)
{
    if (!path->failed && access(path->data + start, mode) == 0)
        return true;
    text_truncate(path, start);
    return false;
}

static bool search_path_variable(const char *name, struct text *path)
{
    size_t start = path->size;
    for (const char *folder = environment_text("PATH"); folder && *folder; folder += *folder == ':') {
        int length = (int)strcspn(folder, ":");
        if (folder[0] == '/') {
            text_print(path, "%.*s/%s", length, folder, name);
            if (keep_if_usable(path, start, X_OK))
                return true;
        }
        folder += length;
    }
    return false;
}

bool tool_find(enum tool tool, struct text *path, struct text *log)
{
    size_t start = path->size;
    if (tools[tool].own_path) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, find_root);
        text_print(path, "%s/%s", root, tools[tool].own_path);
        if (keep_if_usable(path, start, F_OK))
            return true;
        text_print(log, "error: this install of Clarion lacks %s\n", tools[tool].own_path);
        return false;
    }
    text_print(path, "%s", tools[tool].usual_path);
    if (keep_if_usable(path, start, X_OK) || search_path_variable(tools[tool].name, path))
        return true;
    text_print(log, "error: cannot find %s; install the package %s\n", tools[tool].name, tools[tool].package);
    return false;
}

bool tool_identify(enum tool tool, struct text *path, struct digest *identity, struct text *log)
{
    size_t start = path->size;
    struct stat status;
    if (!tool_find(tool, path, log) || stat(path->data + start, &status) != 0)
        return false;
    int64_t marks[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    digest_add(identity, marks, sizeof marks);
    return true;
}
