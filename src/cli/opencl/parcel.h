/* Takes a value to a child process. Not every system can fork, so a child may rely on nothing else of its parent's. */
#ifndef CLARION_CLI_OPENCL_PARCEL_H
#define CLARION_CLI_OPENCL_PARCEL_H

#include <stdbool.h>
#include <stddef.h>

/* Zeros are an empty parcel, to be filled. */
struct parcel {
    char *bytes;
    size_t size; /* so far */
    bool is_delivered;
};

/* Names each part of a value that the child needs. The same function runs twice: in the parent it packs those parts,
 * and in the child it unpacks them into a value that starts as zeros. */
typedef void carrier(struct parcel *parcel, void *value);

/* A value, and how to carry it. With no carrier its bytes are copied, so it must hold no pointer. */
struct cargo {
    void *value;
    size_t size;
    carrier *carry;
};

#define CARGO(variable, carrier) ((struct cargo){(void *)&(variable), sizeof(variable), carrier})

void carry_cargo(struct parcel *parcel, struct cargo *cargo);
void carry_bytes(struct parcel *parcel, void *bytes, size_t size);
#define CARRY(parcel, variable) carry_bytes(parcel, (void *)&(variable), sizeof(variable))

/* These take the address of a pointer, which may be null: to a string, and to a function or a static variable. */
carrier carry_text, carry_static;

#endif
