/* usage: adapter add [LIBRARY] | remove
 * Gives this wine prefix an imaginary display adapter of AMD's, as its driver's installer would. */
#include <string.h>
#include <windows.h>

#include <setupapi.h> /* It needs windows.h first. */

#define INSTANCE "PCI\\VEN_1002&DEV_7777\\TOY"

int main(int argc, char **argv)
{
    static const GUID displays = {0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}};
    HDEVINFO set = SetupDiCreateDeviceInfoList(&displays, NULL);
    SP_DEVINFO_DATA device = {.cbSize = sizeof device};
    if (strcmp(argv[1], "remove") == 0)
        return SetupDiOpenDeviceInfoA(set, INSTANCE, NULL, 0, &device) && !SetupDiRemoveDevice(set, &device);
    if (!SetupDiCreateDeviceInfoA(set, INSTANCE, &displays, "Toy Graphics", NULL, 0, &device) ||
        !SetupDiRegisterDeviceInfo(set, &device, 0, NULL, NULL, NULL))
        return 1;
    HKEY key = SetupDiCreateDevRegKeyA(set, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, NULL, NULL);
    return argc > 2 && RegSetValueExA(key, "OpenCLDriverName", 0, REG_SZ, (BYTE *)argv[2], (DWORD)strlen(argv[2]) + 1);
}
