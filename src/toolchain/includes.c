#include "toolchain/includes.h"

#include "abi/source_marks.h"
#include "toolchain/digest.h"
#include "toolchain/source.h"

#include <string.h>

/* A record is a series of digests, each followed by a path. The digest is zero where there was no file. */

static struct digest read_and_digest(const char *path, struct text *contents)
{
    struct digest digest = {0};
    if (text_read_file(contents, path))
        digest_add(&digest, contents->data, contents->size);
    return digest;
}

static void add_once(struct text *words, const char *word, size_t length)
{
    struct text copy = {0};
    text_append(&copy, word, length);
    if (!text_has_word(words, text_string(&copy)))
        text_add_word(words, "%s", text_string(&copy));
    words->failed |= copy.failed;
    text_free(&copy);
}

/* Clang writes a path on each line, with a backslash before each backslash or double quote. */
static void list_files(const struct text *listing, struct text *files)
{
    struct text path = {0};
    for (const char *at = text_string(listing); *at; at++) {
        if (*at != '\n') {
            at += *at == '\\' && at[1];
            text_append(&path, at, 1);
            continue;
        }
        if (strncmp(text_string(&path), VIRTUAL_FOLDER, strlen(VIRTUAL_FOLDER)) != 0)
            add_once(files, path.data, path.size);
        text_truncate(&path, 0);
    }
    files->failed |= path.failed;
    text_free(&path);
}

/* A file was asked for by what follows some searched folder in its path, and every such reading is kept. */
static void list_names(const struct text *files, const struct text *folders, struct text *names)
{
    FOR_EACH_WORD (file, files) {
        FOR_EACH_WORD (folder, folders) {
            size_t length = strlen(folder);
            while (length && folder[length - 1] == '/')
                length--;
            if (strncmp(file, folder, length) == 0 && file[length] == '/')
                add_once(names, file + length + 1, strlen(file + length + 1));
        }
    }
}

static void list_candidates(const struct text *files, const struct text *searched, struct text *candidates)
{
    struct text folders = {0}, names = {0};
    text_append(&folders, searched->data, searched->size);
    FOR_EACH_WORD (file, files) { /* A file's own folder is searched first for what it includes. */
        const char *slash = strrchr(file, '/');
        if (slash)
            add_once(&folders, file, (size_t)(slash - file));
    }
    list_names(files, &folders, &names);
    text_append(candidates, files->data, files->size);
    struct text path = {0};
    FOR_EACH_WORD (folder, &folders) {
        FOR_EACH_WORD (name, &names) {
            text_truncate(&path, 0);
            text_print(&path, "%s/%s", folder, name);
            if (!text_has_word(files, text_string(&path)))
                text_add_word(candidates, "%s", text_string(&path));
        }
    }
    candidates->failed |= files->failed || folders.failed || names.failed || path.failed;
    text_free(&path);
    text_free(&folders);
    text_free(&names);
}

/* Clang may have read such a file before the change, and we after it. */
static bool changed_since(const char *path, uint64_t start)
{
    struct os_file_status status;
    return os_path_status(path, &status) && status.changed_at > start;
}

bool includes_record(struct text *includes, const struct text *folders, uint64_t start)
{
    struct text files = {0}, candidates = {0}, contents = {0};
    list_files(includes, &files);
    list_candidates(&files, folders, &candidates);
    text_truncate(includes, 0);
    bool is_cacheable = !candidates.failed;
    FOR_EACH_WORD (path, &candidates) {
        text_truncate(&contents, 0);
        struct digest digest = read_and_digest(path, &contents);
        bool has_vanished = digest_equal(digest, (struct digest){0}) && text_has_word(&files, path);
        if (has_vanished || changed_since(path, start) || contents.failed || source_defeats_cache(&contents))
            is_cacheable = false;
        text_append(includes, &digest, sizeof digest);
        text_add_word(includes, "%s", path);
    }
    text_free(&files);
    text_free(&candidates);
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
