/* clarion new: a first project, from the files in project/. */
#include "cli/commands.h"
#include "cli/support/embedded.h"
#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "os/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define PROJECT "new/project/"

static void make_folders(const char *path)
{
    char *part = string_format("%s/", path);
    for (char *slash = strchr(part + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!os_make_folder(part))
            fail(STATUS_USAGE, "cannot make the folder %s: %s", part, strerror(errno));
        *slash = '/';
    }
    free(part);
}

static void refuse_to_replace(const char *path, const char *text)
{
    (void)text;
    if (os_path_is_taken(path))
        fail(STATUS_USAGE, "%s exists already, so nothing was written; choose another folder", path);
}

static void write_file(const char *path, const char *text)
{
    save_file(path, text, strlen(text));
    printf("Wrote %s\n", path);
}

static void for_each_file(const char *folder, void (*action)(const char *path, const char *text))
{
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (!string_starts_with(file->path, PROJECT))
            continue;
        char *path =
            string_format("%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", file->path + strlen(PROJECT));
        action(path, file->text);
        free(path);
    }
}

static int new_project(int count, char **folders)
{
    if (count != 1 || !*folders[0])
        fail(STATUS_USAGE, "new needs one folder, as in `clarion new hello`");
    for_each_file(folders[0], refuse_to_replace);
    make_folders(folders[0]);
    for_each_file(folders[0], write_file);

    char *word = string_shell_word(folders[0]);
    printf("\nOpen the folder in an IDE that knows CMake, or:\n"
           "  cd %s\n"
           "  cmake -B build && cmake --build build\n"
           "  build/hello                  # on the system's first device\n"
           "  clarion run -- build/hello   # on Clarion, installed or not\n",
           word);
    free(word);
    return STATUS_OK;
}

static const struct option options[] = {{0}};

static const struct example examples[] = {
    {"clarion new hello", "write hello/main.c, hello/kernel.cl and hello/CMakeLists.txt"},
    {0},
};

const struct command new_command = {
    .name = "new",
    .summary = "start a project: a host program, a kernel and a CMake file",
    .operands = "FOLDER",
    .description = "Writes a small working program for any OpenCL driver, which checks every error and prints the "
                   "build log. It makes the folder if need be, and replaces no file.",
    .options = options,
    .examples = examples,
    .run = new_project,
};
