#include "loader/search.h"

#include "os/file.h"
#include "os/opencl.h"
#include "os/path.h"
#include "os/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ICD_FILE = 1 << 16 };

struct search {
    library_visitor *visit;
    void *data;
    const char *folder; /* of the .icd files that are named, or null */
};

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static char *read_icd_file(const char *path)
{
    struct os_file file;
    if (!os_file_open(&file, path, OS_FILE_READ))
        return NULL;
    struct os_file_status status;
    char *text =
        os_file_status(file, &status) && status.size < LONGEST_ICD_FILE ? calloc((size_t)status.size + 1, 1) : NULL;
    if (text && !os_file_read(file, 0, text, (size_t)status.size))
        *text = '\0';
    os_file_close(file);
    return text;
}

static void visit_icd_file(const char *name, void *data)
{
    const struct search *search = data;
    const char *folder = search->folder ? search->folder : "";
    char *path;
    if (!ends_with(name, ".icd") || asprintf(&path, "%s%s%s", folder, *basename(folder) ? "/" : "", name) < 0)
        return;
    char *text = read_icd_file(path);
    search->visit(text ? os_library_in_icd_file(text) : "", path, search->data);
    free(text);
    free(path);
}

static void visit_library(const char *library, void *data)
{
    const struct search *search = data;
    search->visit(library, NULL, search->data);
}

static void visit_list(struct search *search, const char *variable)
{
    char *list = os_loader_variable(variable), *rest = list;
    for (const char *library; (library = strsep(&rest, os_list_separator));)
        if (*library)
            visit_library(library, search);
    free(list);
}

/* A folder, an .icd file (in the vendors folder or by its path) or a library. */
static void visit_choice(struct search search, const char *choice)
{
    if (os_list_folder(choice, visit_icd_file, &(struct search){search.visit, search.data, choice}))
        return;
    if (basename(choice) != choice || os_path_exists(choice))
        search.folder = NULL;
    if (ends_with(choice, ".icd"))
        visit_icd_file(choice, &search);
    else
        visit_library(choice, &search);
}

enum searched search_drivers(const char *vendors_folder, library_visitor *visit, void *data)
{
    char *moved_folder = vendors_folder ? os_loader_variable("OPENCL_VENDOR_PATH") : NULL;
    char *choice = os_loader_variable("OCL_ICD_VENDORS");
    enum searched searched = choice ? SEARCHED_CHOICE : SEARCHED_SYSTEM;
    struct search search = {visit, data, moved_folder ? moved_folder : vendors_folder};
    visit_list(&search, "OCL_ICD_FILENAMES");
    if (choice)
        visit_choice(search, choice);
    else if (search.folder)
        os_list_folder(search.folder, visit_icd_file, &search);
    else
        os_list_registered_drivers(visit_library, &search);
    free(choice);
    free(moved_folder);
    return searched;
}

void search_layers(library_visitor *visit, void *data)
{
    struct search search = {visit, data, NULL};
    os_list_registered_layers(visit_library, &search);
    visit_list(&search, "OPENCL_LAYERS");
}
