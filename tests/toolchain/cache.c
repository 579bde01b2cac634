#include "support/sandbox.h"

#include <glob.h>

static bool build_needs_compiler(struct fixture *cl, const char *source, const char *options)
{
    long before = compiler_activity();
    build_program(cl, source, options);
    return compiler_activity() != before;
}

static size_t for_each_entry(void (*action)(const char *path))
{
    glob_t entries = {0};
    glob("cache/*/*", 0, NULL, &entries);
    size_t count = entries.gl_pathc;
    for (size_t i = 0; action && i < count; i++)
        action(entries.gl_pathv[i]);
    globfree(&entries);
    return count;
}

TEST(a_warm_run_starts_no_process_and_keeps_its_log)
{
    enter_sandbox(cl, "warm");
    write_file("answer.h", "#define ANSWER 7\n#warning careful\n");
    const char *source = "#include \"answer.h\"\n" ANSWER_KERNEL;
    long before = compiler_activity();
    assert_int_equal(answer(cl, source, ""), 7);
    assert_true(compiler_activity() > before);

    before = compiler_activity();
    cl_program program = build_program(cl, source, "");
    assert_int_equal(answer_of(cl, program), 7);
    assert_int_equal(compiler_activity(), before);
    ASSERT_CONTAINS(build_log(cl, program), "careful");
}

static void expect_message(struct fixture *cl, const char *message)
{
    ASSERT_CONTAINS(log_of(cl, "#include <sub/outer.h>\n", "-I first -I second -I third", CL_SUCCESS), message);
}

TEST(changed_and_shadowed_headers_are_noticed)
{
    enter_sandbox(cl, "headers");
    const char *folders[] = {"second", "second/sub", "third"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        mkdir(folders[i], 0700);
    write_file("second/sub/outer.h", "#include \"inner.h\"\n");
    write_file("third/inner.h", "#warning original\n");
    expect_message(cl, "original");
    write_file("third/inner.h", "#warning modified\n");
    expect_message(cl, "modified");
    mkdir("first", 0700);
    write_file("first/inner.h", "#warning earlier folder\n");
    expect_message(cl, "earlier folder");
    write_file("second/sub/inner.h", "#warning beside its includer\n");
    expect_message(cl, "beside its includer");
    unlink("second/sub/inner.h");
    expect_message(cl, "earlier folder");
}

/* As when a package is installed again, or unpacked on another machine that shares the cache. */
CPU_TEST(the_compilers_date_is_no_part_of_a_key)
{
    enter_sandbox(cl, "dated");
    assert_int_equal(answer(cl, ANSWER_KERNEL, "-DANSWER=3"), 3);
    assert_int_equal(utimensat(AT_FDCWD, format_text(cl, "%s/libexec/clarion/clarion-cc", build_folder()), NULL, 0), 0);
    long before = compiler_activity();
    build_program(cl, ANSWER_KERNEL, "-DANSWER=3");
    assert_int_equal(compiler_activity(), before);
}

TEST(a_header_that_was_only_looked_for_is_noticed)
{
    enter_sandbox(cl, "optional");
    const char *source = "#if __has_include(\"extra/optional.h\")\n#warning present\n#endif\n";
    assert_string_equal(log_of(cl, source, "", CL_SUCCESS), "");
    assert_int_equal(mkdir("extra", 0700), 0);
    assert_string_equal(log_of(cl, source, "", CL_SUCCESS), "");
    write_file("extra/optional.h", "");
    ASSERT_CONTAINS(log_of(cl, source, "", CL_SUCCESS), "present");
    long before = compiler_activity();
    ASSERT_CONTAINS(log_of(cl, source, "", CL_SUCCESS), "present");
    assert_int_equal(compiler_activity(), before);
}

TEST(what_cannot_be_checked_is_not_cached)
{
    enter_sandbox(cl, "unchecked");
    build_program(cl, "constant char now[] = __TIME__;", "");
    assert_int_equal(for_each_entry(NULL), 0);
}

static void flip_a_bit(const char *path)
{
    FILE *file = fopen(path, "r+b");
    if (!file)
        FAIL("cannot open %s", path);
    fseek(file, 100, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, 100, SEEK_SET);
    fputc(byte ^ 1, file);
    fclose(file);
}

static void cut_short(const char *path)
{
    assert_int_equal(truncate(path, 200), 0);
}

static void let_others_write(const char *path)
{
    chmod(path, 0666);
}

TEST(unsound_entries_are_replaced)
{
    enter_sandbox(cl, "unsound");
    void (*harms[])(const char *) = {flip_a_bit, cut_short, let_others_write};
    assert_true(build_needs_compiler(cl, ANSWER_KERNEL, "-DANSWER=3"));
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        assert_int_equal(for_each_entry(harms[i]), 1);
        assert_true(build_needs_compiler(cl, ANSWER_KERNEL, "-DANSWER=3"));
        assert_false(build_needs_compiler(cl, ANSWER_KERNEL, "-DANSWER=3"));
    }
    chmod("cache", 0777);
    assert_true(build_needs_compiler(cl, ANSWER_KERNEL, "-DANSWER=3"));
}

static bool runs_without_a_cache(void)
{
    struct fixture *cl = open_sandbox("none");
    for (cl_int value = 10; value < 12; value++) {
        struct fixture brief;
        fixture_open(&brief, cl->device);
        assert_int_equal(answer(&brief, ANSWER_KERNEL, format_text(cl, "-DANSWER=%d", value)), value);
        fixture_close(&brief);
    }
    return for_each_entry(NULL) == 0;
}

HOST_TEST(programs_run_without_a_cache)
{
    in_new_process("CLARION_CACHE", "0", runs_without_a_cache);
    in_new_process("CLARION_CACHE_DIR", "/dev/null/cache", runs_without_a_cache);
}

static bool makes_room(void)
{
    struct fixture *cl = open_sandbox("bounded");
    mkdir("cache", 0700);
    for (int shelf = 0; shelf < 64; shelf++) {
        mkdir(format_text(cl, "cache/%02x", shelf), 0700);
        const char *entry = format_text(cl, "cache/%02x/%032x", shelf, 0);
        write_file(entry, "");
        assert_int_equal(truncate(entry, 1 << 20), 0);
        write_file(format_text(cl, "cache/%02x/not-ours", shelf), "");
    }
    assert_true(build_needs_compiler(cl, "", ""));
    assert_false(build_needs_compiler(cl, "", ""));
    return for_each_entry(NULL) == 2 * 64; /* one came, and one went */
}

HOST_TEST(old_entries_make_room_for_new_ones)
{
    in_new_process("CLARION_CACHE_MEGABYTES", "1", makes_room);
}
