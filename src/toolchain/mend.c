#include "toolchain/mend.h"

#include "abi/source_marks.h"
#include "toolchain/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char names_of_later_versions[] =
    "queue_t clk_event_t reserve_id_t ndrange_t clk_profiling_info kernel_enqueue_flags_t memory_order* "
    "memory_scope* atomic_int atomic_uint atomic_long atomic_ulong atomic_half atomic_float atomic_double atomic_flag "
    "atomic_intptr_t atomic_uintptr_t atomic_size_t atomic_ptrdiff_t to_global to_local to_private ATOMIC_VAR_INIT "
    "ATOMIC_FLAG_INIT CL_COMPLETE CL_RUNNING CL_SUBMITTED CL_QUEUED CLK_*";

enum edit { EDIT_NONE, EDIT_REMOVE, EDIT_RENAME, EDIT_ALLOW_REGISTER, EDIT_CLOBBER_MEMORY };

struct change {
    enum edit edit;
    bool starts_static;
};

/* A statement or declaration, up to the end of the first name that it may declare. */
struct head {
    const struct token *first, *name, *end;
    const struct token *static_word, *extern_word;
    bool is_kernel, is_constant, is_typedef;
};

struct mender {
    const struct token *tokens;
    struct change *changes; /* one for each token */
    unsigned version, remedies;
    struct text functions; /* a struct head for each declaration of one so far */
    struct findings findings;
};

static struct change *change_of(const struct mender *mender, const struct token *token)
{
    return &mender->changes[token - mender->tokens];
}

static void remove_token(const struct mender *mender, const struct token *token)
{
    if (token)
        change_of(mender, token)->edit = EDIT_REMOVE;
}

static struct head read_head(const struct token *token)
{
    struct head head = {.first = token, .name = token};
    for (; token->length && !token_is_any(token, "; = { } ( ) [ , :"); token++) {
        if (token_is_any(token, "__attribute__ __attribute") && token_is(token + 1, "(")) {
            token = token_closing(token + 1);
            token -= !token->length;
            continue;
        }
        head.name = token;
        head.static_word = token_is(token, "static") ? token : head.static_word;
        head.extern_word = token_is(token, "extern") ? token : head.extern_word;
        head.is_kernel |= token_is_any(token, "kernel __kernel");
        head.is_typedef |= token_is(token, "typedef");
        head.is_constant = token_is_any(token, "constant __constant") || (head.is_constant && !token_is(token, "*"));
    }
    head.end = token;
    return head;
}

/* If any declaration of a function says static, all do, unless it is a kernel. */
static void agree_on_linkage(const struct mender *mender, const struct head *head, const struct head *other)
{
    if (head->is_kernel || other->is_kernel) {
        remove_token(mender, head->static_word);
    } else if (other->static_word) {
        remove_token(mender, head->extern_word);
        change_of(mender, head->first)->starts_static = !head->static_word;
    }
}

static void mend_function(struct mender *mender, const struct head *head)
{
    text_append(&mender->functions, head, sizeof *head);
    const struct head *all = (const struct head *)mender->functions.data;
    size_t count = head->static_word || head->is_kernel ? mender->functions.size / sizeof *all : 0;
    for (size_t index = 0; index < count; index++)
        if (tokens_are_equal(all[index].name, head->name))
            agree_on_linkage(mender, &all[index], head);
    mender->findings.names_builtin |= token_is_any(head->name, PLAIN_BUILTIN_NAMES);
}

static void rename_everywhere(const struct mender *mender, const struct token *name)
{
    if (change_of(mender, name)->edit == EDIT_RENAME)
        return;
    for (const struct token *token = mender->tokens; token->length; token++)
        if (tokens_are_equal(token, name))
            change_of(mender, token)->edit = EDIT_RENAME;
}

static void mend_declaration(struct mender *mender, const struct token *first, bool is_at_file_scope)
{
    struct head head = read_head(first);
    if (!is_at_file_scope) {
        change_of(mender, first)->starts_static = mender->remedies & REMEDY_STATIC_STORAGE && head.is_constant &&
                                                  !head.static_word && !head.extern_word && !head.is_typedef &&
                                                  token_is_any(head.end, "= [ {");
        return;
    }
    if (token_is_any(head.name, "amd_*"))
        rename_everywhere(mender, head.name);
    if (token_is(head.end, "(") && !head.is_typedef)
        mend_function(mender, &head);
}

static void mend_declarations(struct mender *mender)
{
    long depth = 0;
    for (const struct token *token = mender->tokens; token->length; token++) {
        if (token == mender->tokens || token_is_any(token - 1, "; { } :"))
            mend_declaration(mender, token, depth == 0);
        depth += token_is(token, "{") - token_is(token, "}");
    }
}

static bool is_string(const struct token *token)
{
    return token->length > 1 && token->start[0] == '"';
}

/* The first string of the asm statement that starts here, or null. */
static const struct token *assembly_text(const struct token *token)
{
    if (!token_is_any(token++, "asm __asm __asm__"))
        return NULL;
    while (token_is_any(token, "volatile __volatile __volatile__"))
        token++;
    return token_is(token, "(") && is_string(token + 1) ? token + 1 : NULL;
}

/* The registers of some other processor mean nothing to a statement without instructions. */
static void mend_empty_assembly(const struct mender *mender, const struct token *token)
{
    for (; is_string(token); token++)
        if (strspn(token->start + 1, " \\nt") != token->length - 2)
            return;
    for (int part = 0; token->length && !token_is(token, ")"); token++) {
        part += token_is(token, ":");
        if (is_string(token) && part == 1 && !memchr(token->start, 'm', token->length))
            change_of(mender, token)->edit = EDIT_ALLOW_REGISTER;
        else if (is_string(token) && part == 3)
            change_of(mender, token)->edit = EDIT_CLOBBER_MEMORY;
        else if (token_is(token, "("))
            token = token_closing(token);
        if (!token->length)
            return;
    }
}

static bool is_own_name(const struct mender *mender, const struct token *token)
{
    if (token_is(token, "asm"))
        return !assembly_text(token);
    if (token_is_any(token, "typeof vec_step"))
        return !token_is(token + 1, "(");
    /* As a keyword, `pipe` is followed by a type. */
    if (token_is(token, "main") ||
        (token_is(token, "pipe") && !isalpha((unsigned char)*token[1].start) && *token[1].start != '_'))
        return true;
    return mender->version < 200 &&
           (token_is_any(token, "generic pipe") ||
            (mender->remedies & REMEDY_STATIC_STORAGE && token_is_any(token, names_of_later_versions)));
}

static void mend_words(const struct mender *mender)
{
    for (const struct token *token = mender->tokens; token->length; token++) {
        if (is_own_name(mender, token))
            change_of(mender, token)->edit = EDIT_RENAME;
        else if (token_is_any(token, "amd_*") && !token_is(token + 1, "("))
            rename_everywhere(mender, token);
        else if (assembly_text(token))
            mend_empty_assembly(mender, assembly_text(token));
    }
}

static bool starts_with(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

/* Macros have done their work, and must not do it twice. Those in a loop's hints have not, so such hints go too. */
static bool depends_on_macros(const char *line, size_t length)
{
    static const char unroll[] = "#pragma unroll";
    if (starts_with(line, unroll))
        return strlen(unroll) + strspn(line + strlen(unroll), " ()0123456789") < length;
    return starts_with(line, "#define ") || starts_with(line, "#pragma clang loop");
}

/* A line marker's flags speak of files that are no longer open. */
static void write_directive(const char *line, size_t length, struct text *mended)
{
    const char *quote = memrchr(line, '"', length);
    if (line[1] == ' ' && isdigit((unsigned char)line[2]) && quote)
        text_print(mended, "#line%.*s", (int)(quote - line), line + 1);
    else if (!depends_on_macros(line, length))
        text_append(mended, line, length);
}

static void write_gap(const struct token *token, struct text *mended)
{
    for (const char *at = token->gap; at < token->start;) {
        size_t length = *at == '#' ? strcspn(at, "\n") : 1;
        if (*at == '#')
            write_directive(at, length, mended);
        else
            text_append(mended, at, 1);
        at += length;
    }
}

static void write_token(const struct token *token, struct change change, struct text *mended)
{
    int length = (int)token->length;
    write_gap(token, mended);
    if (change.starts_static)
        text_print(mended, "static ");
    switch (change.edit) {
    case EDIT_NONE: text_append(mended, token->start, token->length); break;
    case EDIT_REMOVE: text_print(mended, "%*s", length, ""); break;
    case EDIT_RENAME: text_print(mended, OWN_NAME_PREFIX "%.*s", length, token->start); break;
    case EDIT_ALLOW_REGISTER: text_print(mended, "%.*sr\"", length - 1, token->start); break;
    case EDIT_CLOBBER_MEMORY: text_print(mended, "\"memory\""); break;
    }
}

struct findings mend_source(const char *preprocessed, unsigned language_version, unsigned remedies, struct text *mended)
{
    struct text tokens = {0};
    tokens_split(preprocessed, &tokens);
    size_t count = tokens.size / sizeof(struct token);
    struct mender mender = {.tokens = (const struct token *)tokens.data,
                            .changes = tokens.failed ? NULL : calloc(count, sizeof(struct change)),
                            .version = language_version,
                            .remedies = remedies};
    if (mender.changes) {
        mend_declarations(&mender);
        mend_words(&mender);
        for (size_t index = 0; index < count; index++) {
            write_token(&mender.tokens[index], mender.changes[index], mended);
            mender.findings.has_changed |=
                mender.changes[index].edit != EDIT_NONE || mender.changes[index].starts_static;
        }
    }
    mended->failed |= !mender.changes || mender.functions.failed;
    free(mender.changes);
    text_free(&mender.functions);
    text_free(&tokens);
    return mender.findings;
}
