#include "cli/opencl/parcel.h"

#include "cli/support/strings.h"

#include <string.h>

void carry_bytes(struct parcel *parcel, void *bytes, size_t size)
{
    if (parcel->is_delivered) {
        memcpy(bytes, parcel->bytes + parcel->size, size);
    } else {
        parcel->bytes = reallocate(parcel->bytes, parcel->size + size, 1);
        memcpy(parcel->bytes + parcel->size, bytes, size);
    }
    parcel->size += size;
}

void carry_text(struct parcel *parcel, void *value)
{
    char **text = (char **)value;
    size_t size = !parcel->is_delivered && *text ? strlen(*text) + 1 : 0;
    CARRY(parcel, size);
    if (parcel->is_delivered)
        *text = size ? allocate(size, 1) : NULL;
    if (size)
        carry_bytes(parcel, *text, size);
}

/* The child is the same program, but may have been loaded at another address. */
void carry_static(struct parcel *parcel, void *value)
{
    static char landmark;
    uintptr_t address;
    memcpy(&address, value, sizeof address);
    uintptr_t distance = address ? address - (uintptr_t)&landmark : 0;
    CARRY(parcel, distance);
    address = distance ? distance + (uintptr_t)&landmark : 0;
    if (parcel->is_delivered)
        memcpy(value, &address, sizeof address);
}

void carry_cargo(struct parcel *parcel, struct cargo *cargo)
{
    CARRY(parcel, cargo->size);
    carry_static(parcel, (void *)&cargo->carry);
    if (!cargo->size)
        return;
    if (parcel->is_delivered)
        cargo->value = allocate(cargo->size, 1);
    if (cargo->carry)
        cargo->carry(parcel, cargo->value);
    else
        carry_bytes(parcel, cargo->value, cargo->size);
}
