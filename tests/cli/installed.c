/* cmake --install, and the man page and completions that it installs. */
#include "cli/support/command.h"

#include "cli/commands.h"

#define COMMAND_NAME(name) #name,
#define PROJECT_DIR TEST_SOURCE_DIR "/../.."

static const char *const command_names[] = {COMMANDS(COMMAND_NAME)};

/* The absolute path of a file in an install that the tests share. */
static const char *installed(const char *name)
{
    static bool is_installed;
    if (!is_installed)
        ASSERT_EXIT(RUN("cmake", "--install", TEST_BUILD_DIR, "--prefix", scratch("a prefix")), 0);
    is_installed = true;
    return scratch(formatted("a prefix/%s", name));
}

static const char *manual_as_text(void)
{
    struct outcome page =
        RUN("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=900n", installed("share/man/man1/clarion.1"));
    assert_string_equal(page.err, "");
    return page.out;
}

HOST_TEST(an_install_works_after_moving_and_then_removes_itself)
{
    ASSERT_EXIT(RUN("cmake", "--install", TEST_BUILD_DIR, "--prefix", "first"), 0);
    assert_string_equal(read_bytes(scratch("first/etc/OpenCL/vendors/clarion.icd"), NULL),
                        formatted("%s\n", scratch("first/lib/libclarion.so")));
    ASSERT_EXIT(RUN("mv", "first", "moved"), 0);

    const char *command = scratch("moved/bin/clarion"), *sample = TEST_BUILD_DIR "/samples/save_binary";
    ASSERT_EXIT(RUN("CLARION_CACHE=0", command, "run", sample), 0);
    ASSERT_CONTAINS(RUN(command, "profile", sample).out, "square");
    ASSERT_CONTAINS(read_bytes(scratch("moved/share/doc/clarion/licences/LLVM"), NULL), "LLVM Exceptions");
    ASSERT_CONTAINS(read_bytes(scratch("moved/share/doc/clarion/copyright"), NULL), "xxHash");

    write_text("moved/bin/other", "another program");
    ASSERT_EXIT(RUN(scratch("moved/libexec/clarion/uninstall")), 0);
    assert_string_equal(RUN("find", "moved", "!", "-type", "d", "-o", "-name", "*clarion*").out, "moved/bin/other\n");
}

HOST_TEST(a_system_prefix_registers_the_driver)
{
    ASSERT_EXIT(RUN("DESTDIR=staged", "cmake", "--install", TEST_BUILD_DIR, "--prefix", "/usr/local/", "--component",
                    "register"),
                0);
    assert_string_equal(read_bytes(scratch("staged/etc/OpenCL/vendors/clarion.icd"), NULL),
                        "/usr/local/lib/libclarion.so\n");
}

HOST_TEST(every_option_in_the_help_is_in_the_manual_and_is_completed)
{
    const char *manual = manual_as_text();
    size_t options = 0;
    for (size_t i = 0; i < COUNT_OF(command_names); i++) {
        const char *name = command_names[i], *offers = CLARION("--complete", name, "-").out;
        ASSERT_CONTAINS(CLARION("--complete", "").out, formatted("\n%s\t", name));
        const char *section = strstr(manual, formatted("\n   clarion %s ", name));
        assert_non_null(section);
        section = formatted("%.*s", (int)(strstr(section, "Examples:") - section), section);

        const char *pattern = "^  (-., |    )\\K--[a-z0-9-]+|^  \\K-.(?= )";
        const char *list = RUN("sh", "-c", "\"$0\" \"$1\" --help | grep -oP \"$2\"", COMMAND_PATH, name, pattern).out;
        for (; *list; list = strchr(list, '\n') + 1, options++) {
            const char *option = formatted("%.*s", (int)strcspn(list, "\n"), list);
            ASSERT_CONTAINS(offers, formatted("\n%s\t", option));
            if (strcmp(option, "--help") != 0)
                ASSERT_CONTAINS(section, formatted(" %s", option));
        }
    }
    assert_true(options > 2 * COUNT_OF(command_names));
}

HOST_TEST(every_variable_in_the_source_is_in_the_manual)
{
    /* These are for Clarion's own processes and its developers. */
    const char *internal = "CLARION_CC_SAVE\nCLARION_CC_TRACE\nCLARION_COUNTING_MILLISECONDS\nCLARION_RECORDING\n";
    const char *manual = strstr(manual_as_text(), "\nENVIRONMENT\n");
    const char *list = RUN("grep", "-rhoP", "\"\\KCLARION_[A-Z0-9_]+(?=\")", PROJECT_DIR "/src").out;
    ASSERT_CONTAINS(list, "CLARION_LOG\n");
    for (; *list; list = strchr(list, '\n') + 1) {
        const char *name = formatted("%.*s\n", (int)strcspn(list, "\n"), list);
        if (!strstr(internal, name) && !strstr(manual, formatted("\n       %s", name)))
            FAIL("no table in docs/users has a row of name, meaning and default for %s", name);
    }
}

HOST_TEST(completion_knows_what_each_word_is_for)
{
    assert_string_equal(CLARION("--complete", "build", "").out, "files\n");
    assert_string_equal(CLARION("--complete", "build", "-qx", "-I", "").out, "folders\n");
    assert_string_equal(CLARION("--complete", "build", "-Ihere", "").out, "files\n");
    assert_string_equal(CLARION("--complete", "build", "--", "-").out, "files\n");
    assert_string_equal(CLARION("--complete", "build", "--emit", "a").out, "words\nasm\t\n");
    assert_string_equal(CLARION("--complete", "build", "--target", "avx").out, "words\navx2\t\navx512\t\n");
    assert_string_equal(CLARION("--complete", "build", "--target", "sm_9").out, "words\nsm_90\t\n");
    assert_string_equal(CLARION("--complete", "explain", "CL_MAP").out, "words\nCL_MAP_FAILURE\t\n");
    assert_string_equal(CLARION("--complete", "profile", "-o", "run", "--", "ls", "-").out, "program 4\n");
    assert_string_equal(CLARION("--complete", "nonsense", "-").out, "words\n");
    ASSERT_EXIT(CLARION("--complete"), 0);
}

HOST_TEST(each_shell_completes)
{
    static const struct {
        const char *line, *result;
    } cases[] = {
        {"clarion doc", "doctor"},
        {"clarion info --js", "--json"},
        {"clarion info -d gp", "gpu"},
        {"clarion run -- clinf", "clinfo"},
    };
    const char *path = formatted("PATH=%s:/usr/bin:/bin", installed("bin")), *home = formatted("HOME=%s", scratch(""));
    const char *bash =
        "source \"$0\"; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _clarion clarion; echo ${COMPREPLY[0]}";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *line = cases[i].line, *result = cases[i].result;
        ASSERT_CONTAINS(RUN(path, "bash", "-c", bash, installed("share/bash-completion/completions/clarion"), line).out,
                        result);
        ASSERT_CONTAINS(RUN(path, home, "timeout", "60", "zsh", "-f", TEST_SOURCE_DIR "/support/press_tab.zsh",
                            installed("share/zsh/site-functions"), line)
                            .out,
                        result);
        ASSERT_CONTAINS(RUN(path, home, "fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                            installed("share/fish/vendor_completions.d/clarion.fish"), line)
                            .out,
                        result);
    }
}
