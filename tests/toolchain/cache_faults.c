/* Whatever happens to the cache, a program gives its answer. Each test has a process of its own. */
#include "support/sandbox.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define ENTRIES "cache/*/*"
#define DRAFTS "cache/*/*.*.*"
#define CLAIMS "cache/*/*.claim"

enum { ENTRIES_PER_PROGRAM = 2 /* the module, and its kernel */ };

static struct fixture *cpu;

/* Renaming is the last step of a store, so these run at the worst moments. */
static void (*before_rename)(int folder, const char *draft), (*after_rename)(int folder, const char *entry);

__attribute__((visibility("default"))) int renameat(int oldfd, const char *old, int newfd, const char *new)
{
    if (before_rename)
        before_rename(oldfd, old);
    int result = (int)syscall(SYS_renameat2, oldfd, old, newfd, new, 0);
    if (after_rename)
        after_rename(newfd, new);
    return result;
}

static bool (*scenario)(void);

static bool play_scenario(void)
{
    cpu = open_cpu();
    return scenario();
}

/* Not in the build tree, which may lie below a folder that others can write. */
static void in_empty_folder(bool (*body)(void))
{
    char folder[] = "/tmp/clarion-test-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    scenario = body;
    in_new_process("CLARION_CACHE_DIR", "cache", play_scenario);
    assert_int_equal(chdir("/"), 0);
    remove_folder(folder);
}

static bool gives(cl_int value)
{
    struct fixture brief;
    fixture_open(&brief, cpu->device);
    cl_int result = answer(&brief, ANSWER_KERNEL, format_text(cpu, "-DANSWER=%d", value));
    fixture_close(&brief);
    assert_int_equal(result, value);
    return true;
}

static bool runs(void)
{
    return gives(1);
}

static bool runs_without_compiling(void)
{
    long before = compiler_activity();
    return runs() && compiler_activity() == before;
}

static void mount_cache(unsigned long flags, const char *options)
{
    assert_int_equal(mkdir("cache", 0700), 0);
    mount_privately("cache", flags, options);
}

static bool survives_noexec_and_read_only(void)
{
    mount_cache(MS_NOEXEC, "mode=700");
    assert_true(runs());
    assert_true(runs_without_compiling());
    assert_int_equal(mount(NULL, "cache", NULL, MS_REMOUNT | MS_RDONLY, NULL), 0);
    assert_true(runs_without_compiling());
    return gives(2) && count_paths(ENTRIES) == ENTRIES_PER_PROGRAM;
}

HOST_TEST(the_cache_may_be_noexec_or_read_only)
{
    skip_without_private_mounts();
    in_empty_folder(survives_noexec_and_read_only);
}

static bool survives_a_full_disk(void)
{
    mount_cache(0, "mode=700,nr_blocks=1");
    write_file("cache/ballast", "x");
    return runs() && count_paths(ENTRIES) == 0;
}

HOST_TEST(the_cache_may_be_full)
{
    skip_without_private_mounts();
    in_empty_folder(survives_a_full_disk);
}

static void delete_cache(int folder, const char *name)
{
    (void)folder, (void)name;
    remove_folder("cache");
}

static bool survives_deletion(void)
{
    before_rename = delete_cache;
    assert_true(runs());
    before_rename = NULL;
    after_rename = delete_cache;
    assert_true(runs());
    after_rename = NULL;
    cl_program program = build_program(cpu, ANSWER_KERNEL, "-DANSWER=1");
    assert_int_equal(answer_of(cpu, program), 1);
    assert_int_equal(count_paths(ENTRIES), ENTRIES_PER_PROGRAM);
    remove_folder("cache");
    return answer_of(cpu, program) == 1;
}

HOST_TEST(the_cache_may_be_deleted_at_any_moment)
{
    in_empty_folder(survives_deletion);
}

static void die_half_way(int folder, const char *draft)
{
    assert_int_equal(ftruncate(openat(folder, draft, O_WRONLY), 100), 0);
    raise(SIGKILL);
}

static bool dies_while_storing(void)
{
    before_rename = die_half_way;
    return runs();
}

static bool follows_a_killed_writer(void)
{
    int status = 0;
    assert_true(waitpid(start_process(dies_while_storing), &status, 0) > 0 && WIFSIGNALED(status));
    assert_int_equal(count_paths(DRAFTS), 1);
    assert_int_equal(count_paths(CLAIMS), 1);
    return runs() && runs_without_compiling() && count_paths(CLAIMS) == 0;
}

HOST_TEST(a_writer_may_be_killed)
{
    in_empty_folder(follows_a_killed_writer);
}

static void for_each_path(const char *pattern, void (*action)(const char *path))
{
    glob_t paths;
    assert_int_equal(glob(pattern, 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        action(paths.gl_pathv[i]);
    globfree(&paths);
}

static void overwrite_a_part(const char *path)
{
    int file = open(path, O_WRONLY);
    assert_int_equal(pwrite(file, "damage", 6, 0x300), 6);
    close(file);
}

static void cut_short(const char *path)
{
    assert_int_equal(truncate(path, 0x300), 0);
}

static bool replaces_damaged_code(void)
{
    assert_true(runs());
    void (*harms[])(const char *) = {overwrite_a_part, cut_short};
    for (size_t i = 0; i < COUNT_OF(harms); i++) {
        for_each_path(ENTRIES, harms[i]);
        assert_false(runs_without_compiling());
        assert_true(runs_without_compiling());
    }
    return true;
}

HOST_TEST(damaged_machine_code_is_never_loaded)
{
    in_empty_folder(replaces_damaged_code);
}

static void expect_private(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & (S_IRWXG | S_IRWXO), 0);
}

static bool keeps_the_cache_private(void)
{
    umask(0);
    assert_true(runs());
    expect_private("cache");
    for_each_path("cache/*", expect_private);
    for_each_path(ENTRIES, expect_private);
    /* Anyone could now put another folder in the cache's place, but code comes from the bytes that were checked. */
    assert_int_equal(chmod(".", 0777), 0);
    return runs_without_compiling();
}

HOST_TEST(no_other_user_can_read_or_swap_an_entry)
{
    in_empty_folder(keeps_the_cache_private);
}

static void give_away(const char *path)
{
    assert_int_equal(chown(path, geteuid() + 1, -1), 0);
}

static bool ignores_what_others_own(void)
{
    assert_true(runs());
    for_each_path(ENTRIES, give_away);
    assert_false(runs_without_compiling());
    assert_true(runs_without_compiling());
    for_each_path("cache/*", give_away);
    long before = compiler_activity();
    return runs() && compiler_activity() != before;
}

HOST_TEST(another_users_entries_and_folders_are_ignored)
{
    if (geteuid() != 0)
        skip();
    in_empty_folder(ignores_what_others_own);
}
