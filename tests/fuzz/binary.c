/* The input is a program binary. Since a fuzzer cannot guess a checksum, it is also the contents of one. */
#include "fuzz.h"
#include "toolchain/toolchain.h"

static void *pack(const struct module *module)
{
    void *binary = malloc(module_binary_size(module));
    PROMISE(binary);
    module_pack(module, binary);
    return binary;
}

/* What is accepted must be just what packing would write. */
static bool is_accepted(const void *binary, size_t size)
{
    struct module module = {0};
    if (module_unpack(binary, size, &module))
        return false;
    void *again = pack(&module);
    PROMISE(module_binary_size(&module) <= size && memcmp(again, binary, module_binary_size(&module)) == 0);
    free(again);
    module_free(&module);
    return true;
}

static void pack_and_damage(const uint8_t *data, size_t size)
{
    struct {
        uint16_t kind, flags, place;
        uint8_t change;
    } choice;
    if (size < sizeof choice)
        return;
    memcpy(&choice, data + size - sizeof choice, sizeof choice);
    struct module module = {choice.kind, choice.flags, .bitcode = {.data = (char *)data, .size = size}};
    size_t binary_size = module_binary_size(&module);
    if (!binary_size)
        return;
    uint8_t *binary = pack(&module);
    PROMISE(is_accepted(binary, binary_size) ==
            (choice.kind == MODULE_OBJECT || choice.kind == MODULE_LIBRARY || choice.kind == MODULE_EXECUTABLE));
    PROMISE(!is_accepted(binary, choice.place % binary_size));
    binary[choice.place % binary_size] ^= choice.change;
    PROMISE(!choice.change || !is_accepted(binary, binary_size));
    free(binary);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    is_accepted(data, size);
    pack_and_damage(data, size);
    return 0;
}
