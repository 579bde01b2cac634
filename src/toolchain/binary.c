/* A program binary is this header, little-endian, and then the bitcode. */
#include "toolchain/digest.h"
#include "toolchain/toolchain.h"

#include <string.h>

enum { BINARY_VERSION = 1 };

static const char binary_magic[8] = "CLARION";

enum { BITCODE_WORD = 4 };
static const unsigned char bitcode_magic[BITCODE_WORD] = {'B', 'C', 0xc0, 0xde};

struct binary_header {
    char magic[8];
    uint32_t version;
    uint16_t kind;
    uint16_t flags;
    uint64_t bitcode_size;
    struct digest checksum; /* of the fields above, then the bitcode */
};

static struct digest checksum(const struct binary_header *header, const void *bitcode)
{
    struct digest sum = {0};
    digest_add(&sum, header, offsetof(struct binary_header, checksum));
    digest_add(&sum, bitcode, header->bitcode_size);
    return sum;
}

void module_free(struct module *module)
{
    text_free(&module->bitcode);
    text_free(&module->metadata);
    *module = (struct module){0};
}

size_t module_binary_size(const struct module *module)
{
    if (module->kind == MODULE_SPIR)
        return module->bitcode.size;
    return module->kind == MODULE_NONE ? 0 : sizeof(struct binary_header) + module->bitcode.size;
}

void module_pack(const struct module *module, void *binary)
{
    if (module->kind == MODULE_SPIR) {
        memcpy(binary, module->bitcode.data, module->bitcode.size);
        return;
    }
    struct binary_header header = {.version = BINARY_VERSION,
                                   .kind = (uint16_t)module->kind,
                                   .flags = (uint16_t)module->flags,
                                   .bitcode_size = module->bitcode.size};
    memcpy(header.magic, binary_magic, sizeof header.magic);
    header.checksum = checksum(&header, module->bitcode.data);
    memcpy(binary, &header, sizeof header);
    memcpy((char *)binary + sizeof header, module->bitcode.data, module->bitcode.size);
}

const char *module_unpack(const void *binary, size_t size, struct module *result)
{
    if (size >= BITCODE_WORD && memcmp(binary, bitcode_magic, BITCODE_WORD) == 0) {
        *result = (struct module){.kind = MODULE_SPIR};
        text_append(&result->bitcode, binary, size - size % BITCODE_WORD); /* without the NUL that some add */
        return NULL;
    }
    struct binary_header header;
    if (size < sizeof header || memcmp(binary, binary_magic, sizeof binary_magic) != 0)
        return "is not one of Clarion's, nor SPIR";
    memcpy(&header, binary, sizeof header);
    const char *bitcode = (const char *)binary + sizeof header;
    if (header.version != BINARY_VERSION)
        return "has a format version that this Clarion does not read";
    if (header.bitcode_size > size - sizeof header) /* Bytes after it are harmless, and some programs pad. */
        return "is truncated";
    if (!digest_equal(checksum(&header, bitcode), header.checksum) ||
        (header.kind != MODULE_OBJECT && header.kind != MODULE_LIBRARY && header.kind != MODULE_EXECUTABLE))
        return "is damaged";
    *result = (struct module){.kind = header.kind, .flags = header.flags};
    text_append(&result->bitcode, bitcode, header.bitcode_size);
    return NULL;
}
