#include "toolchain/includes.h"

#include "abi/compiler_service.h"
#include "toolchain/digest.h"
#include "toolchain/source.h"

#include <string.h>

/* A record is a series of digests, each followed by a path. These two stand for what is no readable file. */
static const struct digest nothing = {0, 0}, folder = {1, 0};

static struct digest read_and_digest(const char *path, struct text *contents)
{
    struct digest digest = nothing;
    struct os_file_status status;
    if (os_path_status(path, &status) && status.kind == OS_FOLDER)
        return folder;
    if (text_read_file(contents, path))
        digest_add(&digest, contents->data, contents->size);
    return digest;
}

static enum lookup_result result_of(struct digest digest)
{
    if (digest_equal(digest, nothing))
        return FOUND_NOTHING;
    return digest_equal(digest, folder) ? FOUND_FOLDER : FOUND_FILE;
}

/* Clang may have read such a file before the change, and we after it. */
static bool changed_since(const char *path, uint64_t start)
{
    struct os_file_status status;
    return os_path_status(path, &status) && status.changed_at > start;
}

bool includes_record(struct text *includes, uint64_t start)
{
    struct text lookups = *includes, contents = {0};
    *includes = (struct text){0};
    bool is_cacheable = !lookups.failed;
    FOR_EACH_WORD (lookup, &lookups) {
        const char *path = lookup + 1;
        text_truncate(&contents, 0);
        struct digest digest = read_and_digest(path, &contents);
        if (result_of(digest) != (enum lookup_result)lookup[0] ||
            (lookup[0] == FOUND_FILE && changed_since(path, start)) || contents.failed ||
            source_defeats_cache(&contents))
            is_cacheable = false;
        text_append(includes, &digest, sizeof digest);
        text_add_word(includes, "%s", path);
    }
    text_free(&lookups);
    text_free(&contents);
    return is_cacheable;
}

bool includes_are_unchanged(const struct text *record)
{
    struct text contents = {0};
    bool is_same = true;
    for (size_t offset = 0; is_same && offset + sizeof(struct digest) < record->size;) {
        struct digest recorded;
        memcpy(&recorded, record->data + offset, sizeof recorded);
        const char *path = record->data + offset + sizeof recorded;
        text_truncate(&contents, 0);
        is_same = digest_equal(read_and_digest(path, &contents), recorded) && !contents.failed;
        offset += sizeof recorded + strlen(path) + 1;
    }
    text_free(&contents);
    return is_same;
}
