/* The input is the options of clBuildProgram, and of clLinkProgram. */
#include "toolchain/options.h"
#include "fuzz.h"

/* Anything else could make clang write a file or load a plug-in, and an empty word would start another command. */
static bool is_harmless(const char *word)
{
    return strncmp(word, "-cl-", 4) == 0 || strcmp(word, "-w") == 0 ||
           (word[0] == '-' && word[1] && strchr("DUW", word[1]) && word[2]);
}

static void parse(const char *text, enum build_step step)
{
    struct options options;
    struct text log = {0};
    enum build_result result = options_parse(text, step, &options, &log);
    PROMISE(result == (log.size ? BUILD_BAD_OPTIONS : BUILD_SUCCEEDED));
    FOR_EACH_WORD (word, &options.clang_words)
        PROMISE(is_harmless(word));
    FOR_EACH_WORD (folder, &options.include_folders)
        PROMISE(*folder);
    options_free(&options);
    text_free(&log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    parse(text, STEP_COMPILE);
    parse(text, STEP_LINK);
    free(text);
    return 0;
}
