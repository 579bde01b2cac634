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
#define SDK_MARK "@SDK@"

struct project {
    const char *folder;
    char *sdk; /* the folder with our headers and import libraries; NULL where programs use the system's */
};

static void make_folders(const char *path)
{
    char *parent = folder_of(path);
    if (strcmp(parent, path) != 0 && !os_path_exists(parent))
        make_folders(parent);
    free(parent);
    if (!os_path_exists(path) && !os_make_folder(path))
        fail(STATUS_USAGE, "cannot make the folder %s: %s", path, strerror(errno));
}

static void append_for_cmake(char **text, const char *path)
{
    for (; *path; path++)
        string_append(text, strchr("\\\"$", *path) ? "\\%c" : "%c", *path);
}

static void append_for_msbuild(char **text, const char *path)
{
    for (; *path; path++)
        string_append(text, strchr("%$@';&<>", *path) ? "%%%02X" : "%c", *path == '/' ? '\\' : *path);
}

static void refuse_to_replace(const struct project *project, const char *path, const char *text)
{
    (void)project, (void)text;
    if (os_path_is_taken(path))
        fail(STATUS_USAGE, "%s exists already, so nothing was written; choose another folder", path);
}

static void write_file(const struct project *project, const char *path, const char *text)
{
    const char *mark = strstr(text, SDK_MARK);
    char *filled = string_format("%.*s", (int)(mark ? (size_t)(mark - text) : strlen(text)), text);
    if (mark) {
        (string_ends_with(path, ".vcxproj") ? append_for_msbuild : append_for_cmake)(&filled, project->sdk);
        string_append(&filled, "%s", mark + strlen(SDK_MARK));
    }
    save_file(path, filled, strlen(filled));
    free(filled);
    printf("Wrote %s\n", path);
}

static void for_each_file(const struct project *project,
                          void (*action)(const struct project *project, const char *path, const char *text))
{
    const char *unwanted = project->sdk ? PROJECT "system/" : PROJECT "sdk/";
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (!string_starts_with(file->path, PROJECT) || string_starts_with(file->path, unwanted))
            continue;
        char *path =
            string_format("%s%s%s", project->folder, *basename(project->folder) ? "/" : "", basename(file->path));
        action(project, path, file->text);
        free(path);
    }
}

static char *find_sdk(void)
{
    char *library = own_path("lib/OpenCL.lib"), *lib = folder_of(library);
    char *sdk = os_path_exists(library) ? folder_of(lib) : NULL;
    free(lib);
    free(library);
    return sdk;
}

static int new_project(int count, char **folders)
{
    if (count != 1 || !*folders[0])
        fail(STATUS_USAGE, "new needs one folder, as in `clarion new hello`");
    struct project project = {folders[0], find_sdk()};
    for_each_file(&project, refuse_to_replace);
    make_folders(project.folder);
    for_each_file(&project, write_file);

    char *word = string_shell_word(project.folder);
    if (project.sdk)
        printf("\nOpen hello.sln in Visual Studio and press F5, or with mingw:\n"
               "  cd %s\n"
               "  cmake -B build -G \"MinGW Makefiles\" && cmake --build build\n"
               "  build\\hello                  (on the system's first device)\n"
               "  clarion run -- build\\hello   (on Clarion, installed or not)\n",
               word);
    else
        printf("\nOpen the folder in an IDE that knows CMake, or:\n"
               "  cd %s\n"
               "  cmake -B build && cmake --build build\n"
               "  build/hello                  # on the system's first device\n"
               "  clarion run -- build/hello   # on Clarion, installed or not\n",
               word);
    free(word);
    free(project.sdk);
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
    .description =
        "Writes a small working program for any OpenCL driver, which checks every error and prints the "
        "build log. On Windows it adds a solution for Visual Studio. It makes the folder if need be, and replaces no file.",
    .options = options,
    .examples = examples,
    .run = new_project,
};
