/* Processes that build one program at once, as the ranks of an MPI job do, and folders that others can reach. */
#include "support/sandbox.h"

#include <glob.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>

enum { RANKS = 8, ENTRIES_PER_PROGRAM = 2 /* the module, and its kernel */ };

static _Atomic int *stores; /* by all processes */
static int signal_at_store;

/* The last step of a store, which follows each run of the compiler. */
__attribute__((visibility("default"))) int renameat(int oldfd, const char *old, int newfd, const char *new)
{
    if (signal_at_store)
        raise(signal_at_store);
    if (stores)
        ++*stores;
    return (int)syscall(SYS_renameat2, oldfd, old, newfd, new, 0);
}

static struct fixture *cpu;

static void open_shared(const char *name)
{
    stores = mmap(NULL, sizeof *stores, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cpu = open_sandbox(name);
}

static bool runs(void)
{
    return answer(cpu, ANSWER_KERNEL, "-DANSWER=1") == 1;
}

static void run_ranks(bool (*body)(void))
{
    pid_t ranks[RANKS];
    for (int rank = 0; rank < RANKS; rank++)
        ranks[rank] = start_process(body);
    for (int rank = 0; rank < RANKS; rank++)
        assert_true(process_succeeds(ranks[rank]));
}

static bool compiles_once(void)
{
    open_shared("ranks");
    run_ranks(runs);
    assert_int_equal(*stores, ENTRIES_PER_PROGRAM);
    return count_paths("cache/*/*") == ENTRIES_PER_PROGRAM;
}

HOST_TEST(eight_ranks_compile_a_program_and_its_kernel_once)
{
    in_new_process(NULL, NULL, compiles_once);
}

static bool gets_the_error(void)
{
    ASSERT_CONTAINS(log_of(cpu, ANSWER_KERNEL, "", CL_BUILD_PROGRAM_FAILURE), "ANSWER");
    return true;
}

static bool fails_for_all(void)
{
    open_shared("failing-ranks");
    run_ranks(gets_the_error);
    return count_paths("cache/*/*") == 0;
}

HOST_TEST(each_rank_gets_the_log_of_a_build_that_fails)
{
    in_new_process(NULL, NULL, fails_for_all);
}

static bool stops_half_way(void)
{
    signal_at_store = SIGSTOP;
    return runs();
}

static pid_t start_stopped_rank(void)
{
    int status = 0;
    pid_t rank = start_process(stops_half_way);
    assert_true(waitpid(rank, &status, WUNTRACED) == rank && WIFSTOPPED(status));
    assert_int_equal(count_paths("cache/*/*.claim"), 1);
    return rank;
}

static bool passes_a_stopped_rank(void)
{
    open_shared("stopped-rank");
    pid_t stopped = start_stopped_rank();
    run_ranks(runs);
    return kill(stopped, SIGKILL) == 0 && waitpid(stopped, NULL, 0) == stopped && count_paths("cache/*/*.claim") == 0;
}

HOST_TEST(a_stopped_rank_holds_up_no_other_for_long)
{
    in_new_process(NULL, NULL, passes_a_stopped_rank);
}

static bool follows_a_dead_rank(void)
{
    open_shared("dead-rank");
    pid_t dead = start_stopped_rank();
    assert_true(kill(dead, SIGKILL) == 0 && waitpid(dead, NULL, 0) == dead);
    run_ranks(runs);
    assert_int_equal(*stores, ENTRIES_PER_PROGRAM);
    return count_paths("cache/*/*.claim") == 0;
}

HOST_TEST(one_rank_takes_over_from_one_that_died)
{
    in_new_process(NULL, NULL, follows_a_dead_rank);
}

static bool builds_for_ever(void)
{
    build_program(cpu, endless_source(cpu), "");
    return false;
}

static struct timespec claim_time(void)
{
    glob_t paths;
    struct stat status = {0};
    if (glob("cache/*/*.claim", 0, NULL, &paths) == 0)
        stat(paths.gl_pathv[0], &status);
    globfree(&paths);
    return status.st_mtim;
}

static bool shows_that_it_lives(void)
{
    open_shared("slow-rank");
    pid_t slow = start_process(builds_for_ever);
    struct timespec seen = {0};
    for (int changes = 0; changes < 3; usleep(10000)) {
        assert_int_equal(waitpid(slow, NULL, WNOHANG), 0);
        struct timespec now = claim_time();
        changes += now.tv_sec != seen.tv_sec || now.tv_nsec != seen.tv_nsec;
        seen = now;
    }
    return kill(slow, SIGKILL) == 0 && waitpid(slow, NULL, 0) == slow;
}

HOST_TEST(a_slow_build_renews_its_claim)
{
    in_new_process(NULL, NULL, shows_that_it_lives);
}

static void (*prepare_folder)(void);

static bool builds_twice(void)
{
    open_shared("modes");
    assert_true(mkdir("cache", 0700) == 0 && chown("cache", geteuid(), getegid()) == 0 && chmod("cache", 0775) == 0);
    prepare_folder();
    assert_true(runs() && runs());
    fprintf(stderr, "%d stores\n", *stores);
    return true;
}

/* Returns what the process printed. */
static const char *with_folder(void (*prepare)(void))
{
    prepare_folder = prepare;
    return in_new_process(NULL, NULL, builds_twice);
}

static void expect_one_report(const char *printed, const char *reason)
{
    ASSERT_CONTAINS(printed, "clarion: cannot keep compiled kernels in /proc/self/fd/");
    ASSERT_CONTAINS(printed, reason);
    assert_string_equal(strchr(printed, '\n'), "\n0 stores\n");
}

static void leave_alone(void)
{
}

static void skip_without_own_group(void)
{
    const struct passwd *user = getpwuid(geteuid());
    const struct group *group = getgrgid(getegid());
    if (!user || !group || strcmp(user->pw_name, group->gr_name) != 0 || group->gr_mem[0])
        skip();
}

HOST_TEST(the_users_own_group_may_write)
{
    skip_without_own_group();
    assert_string_equal(with_folder(leave_alone), "2 stores\n");
}

static void let_anybody_write(void)
{
    assert_int_equal(chmod("cache", 0777), 0);
}

static void replace_with_a_file(void)
{
    assert_int_equal(rmdir("cache"), 0);
    write_file("cache", "");
}

HOST_TEST(an_unusable_folder_is_reported_once)
{
    expect_one_report(with_folder(let_anybody_write), "other users can write to it");
    expect_one_report(with_folder(replace_with_a_file), "Not a directory");
}

static void give_to_another_group(void)
{
    assert_int_equal(chown("cache", geteuid(), getegid() + 1), 0);
}

static void give_to_another_user(void)
{
    assert_int_equal(chown("cache", geteuid() + 1, getegid()), 0);
}

HOST_TEST(another_users_or_groups_folder_is_reported)
{
    if (geteuid() != 0)
        skip();
    expect_one_report(with_folder(give_to_another_group), "other users can write to it");
    expect_one_report(with_folder(give_to_another_user), "another user owns it");
}

/* As `setfacl -m u:12345:rwx` would. The mode is then 775, as if only the group could write. */
static bool admit_a_guest_to(const char *folder)
{
    enum { OWNER = 1, USER = 2, GROUP = 4, MASK = 16, OTHERS = 32 };
    static const struct {
        uint32_t version;
        struct {
            uint16_t tag, rights;
            uint32_t id;
        } entries[5];
    } list = {2, {{OWNER, 7, 0}, {USER, 7, 12345}, {GROUP, 5, 0}, {MASK, 7, 0}, {OTHERS, 5, 0}}};
    return setxattr(folder, "system.posix_acl_access", &list, sizeof list, 0) == 0;
}

static void admit_a_guest(void)
{
    assert_true(admit_a_guest_to("cache"));
}

HOST_TEST(an_access_list_makes_the_group_no_longer_private)
{
    const char *probe = TEST_BUILD_DIR "/tests/toolchain/access-list";
    mkdir(probe, 0700);
    bool has_lists = admit_a_guest_to(probe);
    rmdir(probe);
    if (!has_lists)
        skip();
    expect_one_report(with_folder(admit_a_guest), "other users can write to it");
}
