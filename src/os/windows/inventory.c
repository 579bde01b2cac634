#include "os/inventory.h"

#include "os/library.h"
#include "os/windows/text.h"
#include "util/numbers.h"

#include <stdlib.h>
#include <windows.h>

#include <cfgmgr32.h> /* These need windows.h first. */
#include <setupapi.h>

enum { LONGEST_TEXT = 16384 };

void os_list_values(enum os_hive hive, const char *key, void (*visit)(const struct os_value *value, void *data),
                    void *data)
{
    REGSAM access = KEY_QUERY_VALUE | (hive == OS_OF_32_BIT_PROGRAMS ? KEY_WOW64_32KEY : 0);
    HKEY opened;
    if (RegOpenKeyExA(hive == OS_OF_USER ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE, key, 0, access, &opened))
        return;
    wchar_t *wide = calloc(LONGEST_TEXT, sizeof *wide);
    for (DWORD index = 0; wide; index++) {
        DWORD length = LONGEST_TEXT, type, number = 0, size = sizeof number;
        if (RegEnumValueW(opened, index, wide, &length, NULL, &type, NULL, NULL))
            break;
        bool is_number = type == REG_DWORD && !RegQueryValueExW(opened, wide, NULL, NULL, (BYTE *)&number, &size);
        char *name = narrow_text(wide);
        if (name && *name)
            visit(&(struct os_value){name, is_number, number}, data);
        free(name);
    }
    free(wide);
    RegCloseKey(opened);
}

/* Loaded only when needed, since it brings much of the desktop into a process. */
#define SETUP_FUNCTIONS(ROW)                                                                                           \
    ROW(SetupDiGetClassDevsW)                                                                                          \
    ROW(SetupDiEnumDeviceInfo)                                                                                         \
    ROW(SetupDiGetDeviceInstanceIdW)                                                                                   \
    ROW(SetupDiGetDeviceRegistryPropertyW)                                                                             \
    ROW(SetupDiOpenDevRegKey)                                                                                          \
    ROW(SetupDiDestroyDeviceInfoList)                                                                                  \
    ROW(CM_Get_DevNode_Status)

struct survey {
#define MEMBER(name) __typeof__(name) *name;
    SETUP_FUNCTIONS(MEMBER)
    HDEVINFO devices;
    SP_DEVINFO_DATA device;
    wchar_t text[LONGEST_TEXT];
};

static char *library_of(struct survey *survey)
{
    HKEY key = survey->SetupDiOpenDevRegKey(survey->devices, &survey->device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_READ);
    if (key == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD size = sizeof survey->text;
    LSTATUS error =
        RegGetValueW(key, NULL, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL, survey->text, &size);
    RegCloseKey(key);
    return error || !*survey->text ? NULL : narrow_text(survey->text);
}

/* Its name starts as PCI\VEN_10DE does. */
static unsigned vendor_of(struct survey *survey)
{
    static const wchar_t start[] = L"PCI\\VEN_";
    size_t length = wcslen(start);
    bool is_named =
        survey->SetupDiGetDeviceInstanceIdW(survey->devices, &survey->device, survey->text, LONGEST_TEXT, NULL);
    return is_named && wcsncmp(survey->text, start, length) == 0 ? wcstoul(survey->text + length, NULL, 16) : 0;
}

static char *name_of(struct survey *survey)
{
    bool is_named = survey->SetupDiGetDeviceRegistryPropertyW(survey->devices, &survey->device, SPDRP_DEVICEDESC, NULL,
                                                              (BYTE *)survey->text, sizeof survey->text, NULL);
    return narrow_text(is_named ? survey->text : L"a display adapter");
}

static bool needs_restart(const struct survey *survey)
{
    ULONG status = 0, problem = 0;
    survey->CM_Get_DevNode_Status(&status, &problem, survey->device.DevInst, 0);
    return status & DN_NEED_RESTART || (status & DN_HAS_PROBLEM && problem == CM_PROB_NEED_RESTART);
}

static void list_class(struct survey *survey, const GUID *class, void (*visit)(const struct os_adapter *, void *),
                       void *data)
{
    survey->devices = survey->SetupDiGetClassDevsW(class, NULL, NULL, DIGCF_PRESENT);
    if (survey->devices == INVALID_HANDLE_VALUE)
        return;
    survey->device.cbSize = sizeof survey->device;
    for (DWORD index = 0; survey->SetupDiEnumDeviceInfo(survey->devices, index, &survey->device); index++) {
        char *name = name_of(survey), *library = library_of(survey);
        struct os_adapter adapter = {name, vendor_of(survey), library, needs_restart(survey)};
        if (name && (adapter.vendor || library))
            visit(&adapter, data);
        free(library);
        free(name);
    }
    survey->SetupDiDestroyDeviceInfoList(survey->devices);
}

void os_list_adapters(void (*visit)(const struct os_adapter *adapter, void *data), void *data)
{
    static const GUID classes[] = {
        {0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}}, /* displays */
        {0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}}, /* software components */
    };
    HMODULE library = LoadLibraryExW(L"setupapi.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    struct survey *survey = library ? calloc(1, sizeof *survey) : NULL;
    bool is_ready = survey;
#define FIND(name) is_ready = is_ready && (survey->name = os_library_symbol(library, #name));
    SETUP_FUNCTIONS(FIND)
    for (size_t i = 0; is_ready && i < ARRAY_LENGTH(classes); i++)
        list_class(survey, &classes[i], visit, data);
    free(survey);
}
