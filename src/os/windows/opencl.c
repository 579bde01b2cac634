#include "os/opencl.h"

#include "os/inventory.h"
#include "os/library.h"
#include "os/windows/text.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define LAYERS_KEY "SOFTWARE\\Khronos\\OpenCL\\Layers"
#define POLICIES_KEY "SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Policies\\System"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MOST_LAYERS = 64 };

const char os_loader_name[] = "OpenCL.dll";
const char *const os_vendors_folder = NULL;
const bool os_can_preload = false;

/* By its path, or the one beside the command would always win. */
void *os_open_loader(void)
{
    char *path = os_find_system_library(os_loader_name);
    void *library = path ? os_library_open(path, 0, NULL) : NULL;
    free(path);
    return library;
}

/* Only our loader reads such files here, and it takes them as Notepad saves them. */
const char *os_library_in_icd_file(char *text)
{
    text += strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    text[strcspn(text, "\r\n")] = '\0';
    return text;
}

struct visit {
    os_path_visitor *visit;
    void *data;
};

static void visit_adapter(const struct os_adapter *adapter, void *data)
{
    const struct visit *visit = data;
    if (adapter->library && !adapter->needs_restart)
        visit->visit(adapter->library, visit->data);
}

static void visit_vendor(const struct os_value *value, void *data)
{
    const struct visit *visit = data;
    if (value->is_number && !value->number)
        visit->visit(value->name, visit->data);
}

void os_list_registered_drivers(os_path_visitor *visit, void *data)
{
    os_list_adapters(visit_adapter, &(struct visit){visit, data});
    os_list_values(OS_OF_MACHINE, OS_VENDORS_KEY, visit_vendor, &(struct visit){visit, data});
}

struct layers {
    struct layer {
        char *library;
        uint32_t rank;
    } sorted[MOST_LAYERS];
    size_t count;
};

static void add_layer(const struct os_value *value, void *data)
{
    struct layers *layers = data;
    char *library = value->is_number && layers->count < MOST_LAYERS ? strdup(value->name) : NULL;
    if (!library)
        return;
    size_t place = layers->count++;
    for (; place && layers->sorted[place - 1].rank > value->number; place--)
        layers->sorted[place] = layers->sorted[place - 1];
    layers->sorted[place] = (struct layer){library, value->number};
}

void os_list_registered_layers(os_path_visitor *visit, void *data)
{
    struct layers layers = {0};
    os_list_values(OS_OF_MACHINE, LAYERS_KEY, add_layer, &layers);
    for (size_t i = 0; i < layers.count; i++) {
        visit(layers.sorted[i].library, data);
        free(layers.sorted[i].library);
    }
}

static bool ask_token(TOKEN_INFORMATION_CLASS query, void *answer, DWORD size)
{
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool is_answered = GetTokenInformation(token, query, answer, size, &size);
    CloseHandle(token);
    return is_answered;
}

/* Without it, as under wine, an administrator has no ordinary programs. */
static bool has_account_control(void)
{
    DWORD is_on = 1, size = sizeof is_on;
    RegGetValueA(HKEY_LOCAL_MACHINE, POLICIES_KEY, "EnableLUA", RRF_RT_REG_DWORD, NULL, &is_on, &size);
    return is_on;
}

/* A program that a user ran "as administrator" gets the variables that the user's ordinary programs may set. */
static bool was_elevated(void)
{
    TOKEN_ELEVATION_TYPE type;
    return ask_token(TokenElevationType, &type, sizeof type) && type == TokenElevationTypeFull && has_account_control();
}

char *os_loader_variable(const char *name)
{
    wchar_t *wide_name = wide_text(name);
    DWORD count = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *wide = count > 1 && !was_elevated() ? calloc(count, sizeof *wide) : NULL;
    char *value = wide && GetEnvironmentVariableW(wide_name, wide, count) && *wide ? narrow_text(wide) : NULL;
    free(wide);
    free(wide_name);
    return value;
}

static bool has_high_integrity(void)
{
    struct {
        TOKEN_MANDATORY_LABEL level;
        char room[SECURITY_MAX_SID_SIZE];
    } answer;
    return ask_token(TokenIntegrityLevel, &answer, sizeof answer) &&
           *GetSidSubAuthority(answer.level.Label.Sid, 0) > SECURITY_MANDATORY_MEDIUM_RID;
}

static bool has_system_loader(void)
{
    wchar_t folder[MAX_PATH];
    return GetSystemDirectoryW(folder, MAX_PATH) && SearchPathW(folder, L"OpenCL.dll", NULL, 0, NULL, NULL);
}

/* Graphics drivers bring Khronos's loader, which is stricter than ours. */
bool os_loaders_ignore_variables(void)
{
    return was_elevated() || (has_high_integrity() && has_system_loader());
}
