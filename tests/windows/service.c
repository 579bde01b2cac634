/* The processes behind os/service.h and os/worker.h. This program is its own service, so it needs no compiler. */
#include "os/service.h"
#include "os/install.h"
#include "os/path.h"
#include "os/worker.h"
#include "support/harness.h"
#include "support/process.h"
#include "support/settings.h"

#include <errno.h>
#include <windows.h>

enum { PRODUCT = 1, LOG = 2, MOST_BYTES = 64 << 20, PATIENCE_MILLISECONDS = 60000, TOO_LARGE = 1000 };

enum task_kind { ECHO, DESCRIBE, FAIL_WITH_WORDS, BAD_ACCESS, RECURSE, ABORT, GROW, HANG };

struct task {
    enum task_kind kind;
    size_t size;
    char bytes[];
};

struct reply {
    int status;
    DWORD server;
    size_t sizes[LOG + 1];
};

static size_t recurse(size_t depth)
{
    volatile char frame[1000] = {1};
    return depth ? recurse(depth + 1) + frame[depth % sizeof frame] : 0;
}

static void work(const void *bytes, __attribute__((unused)) size_t size)
{
    static void *hoard;
    const struct task *task = bytes;
    switch (task->kind) {
    case ECHO: os_file_append(PRODUCT, task->bytes, task->size); break;
    case DESCRIBE:
        fprintf(stderr, "in %s, with %s console, %s\n", os_working_folder(), GetConsoleWindow() ? "a" : "no",
                getenv("GIVEN"));
        break;
    case FAIL_WITH_WORDS: fputs("error: as asked\n", stderr); _Exit(EXIT_FAILURE);
    case BAD_ACCESS: *(volatile int *)task->size = 0; break;
    case RECURSE: recurse(1); break;
    case ABORT: abort();
    case GROW:
        hoard = memset(malloc(2 * MOST_BYTES), 1, 2 * MOST_BYTES);
        os_file_append(PRODUCT, hoard, 1); /* fall through */
    case HANG: os_file_append(LOG, &(DWORD){GetCurrentProcessId()}, sizeof(DWORD)); Sleep(INFINITE);
    }
}

/* A worker that hangs is named at once. */
static void answer(struct os_handle *channel)
{
    struct task head;
    if (!os_channel_receive(channel, &head, sizeof head))
        return;
    struct task *task = memcpy(malloc(sizeof head + head.size), &head, sizeof head);
    struct os_worker worker = {.most_bytes = MOST_BYTES};
    if (!os_channel_receive(channel, task->bytes, task->size) || !os_file_create(PRODUCT) || !os_file_create(LOG) ||
        !os_worker_start(&worker, work, task, sizeof head + head.size))
        return;
    if (task->kind == HANG)
        os_channel_send(channel, &worker.process, sizeof worker.process);
    while (!os_worker_wait(&worker, 10) && !os_channel_is_abandoned(channel) && worker.status != TOO_LARGE)
        worker.status = os_worker_is_too_large(&worker) ? TOO_LARGE : 0;

    struct reply reply = {.status = worker.status, .server = GetCurrentProcessId()};
    const void *product = os_file_contents(PRODUCT, &reply.sizes[PRODUCT]);
    const void *log = os_file_contents(LOG, &reply.sizes[LOG]);
    os_channel_send(channel, &reply, sizeof reply);
    os_channel_send(channel, product, reply.sizes[PRODUCT]);
    os_channel_send(channel, log, reply.sizes[LOG]);
    os_worker_stop(&worker);
    free(task);
}

__attribute__((constructor)) static void serve_if_asked(void)
{
    if (wcsstr(GetCommandLineW(), L" --serve"))
        exit(!os_serve(answer, 1));
    if (wcsstr(GetCommandLineW(), L" --refuse"))
        errx(EXIT_FAILURE, "error: not today");
}

static int connect_to(const char *program, char *option, struct os_handle *channel)
{
    char search[PATH_MAX];
    snprintf(search, sizeof search, "PATH=%s/bin", build_folder()); /* for OpenCL.dll */
    char *arguments[] = {(char *)program, option, NULL}, *environment[] = {"GIVEN=gr\xc3\xbc\xc3\x9f", search, NULL};
    return os_service_connect(&(struct os_service){arguments, environment, strlen(option) + strlen(program)}, channel);
}

struct result {
    struct reply reply;
    char *files[LOG + 1];
};

static void send_task(struct os_handle *channel, enum task_kind kind, const void *bytes, size_t size)
{
    assert_int_equal(connect_to(os_own_file(), "--serve", channel), 0);
    assert_true(os_channel_send(channel, &(struct task){kind, size}, sizeof(struct task)));
    assert_true(os_channel_send(channel, bytes, size));
}

static struct result take_result(struct os_handle *channel)
{
    struct result result;
    assert_true(os_channel_await(channel, PATIENCE_MILLISECONDS));
    assert_true(os_channel_receive(channel, &result.reply, sizeof result.reply));
    for (int file = PRODUCT; file <= LOG; file++) {
        result.files[file] = calloc(result.reply.sizes[file] + 1, 1);
        assert_true(os_channel_receive(channel, result.files[file], result.reply.sizes[file]));
    }
    os_handle_close(channel);
    return result;
}

static struct result ask(enum task_kind kind, const void *bytes, size_t size)
{
    struct os_handle channel;
    send_task(&channel, kind, bytes, size);
    return take_result(&channel);
}

static DWORD expect_echo(size_t size)
{
    char *bytes = malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(i + i / 256);
    struct result result = ask(ECHO, bytes, size);
    assert_int_equal(result.reply.status, 0);
    assert_int_equal(result.reply.sizes[PRODUCT], size);
    assert_int_equal(result.reply.sizes[LOG], 0);
    assert_true(memcmp(result.files[PRODUCT], bytes, size) == 0);
    free(bytes);
    return result.reply.server;
}

HOST_TEST(one_server_answers_request_after_request_and_every_byte_is_kept)
{
    DWORD server = expect_echo(5 << 20);
    assert_int_equal(expect_echo(1), server);
    assert_int_equal(expect_echo(300), server);
}

HOST_TEST(a_worker_has_the_folder_and_the_variables_but_no_console_and_then_lets_the_folder_go)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/tests/windows/\xe6\x97\xa5\xe6\x9c\xac x", build_folder());
    assert_true(os_make_folder(folder) && os_enter_folder(folder));
    const char *log = ask(DESCRIBE, NULL, 0).files[LOG];
    ASSERT_CONTAINS(log, folder);
    ASSERT_CONTAINS(log, "with no console, gr\xc3\xbc\xc3\x9f\n");
    assert_true(os_enter_folder(build_folder()));
    assert_int_equal(rmdir(folder), 0);
}

HOST_TEST(each_end_of_a_worker_is_told_apart)
{
    struct result failure = ask(FAIL_WITH_WORDS, NULL, 0);
    assert_int_equal(failure.reply.status, EXIT_FAILURE);
    assert_string_equal(failure.files[LOG], "error: as asked\n");
    assert_int_equal(ask(BAD_ACCESS, NULL, 0).reply.status, -11);
    assert_int_equal(ask(RECURSE, NULL, 0).reply.status, -11);
    assert_int_equal(ask(ABORT, NULL, 0).reply.status, -6);
    assert_int_equal(ask(GROW, NULL, 0).reply.status, TOO_LARGE);
    assert_int_equal(expect_echo(10), failure.reply.server);
}

static HANDLE start_hanging(struct os_handle *channel)
{
    DWORD worker;
    send_task(channel, HANG, NULL, 0);
    assert_true(os_channel_receive(channel, &worker, sizeof worker));
    assert_false(os_channel_await(channel, 10));
    return OpenProcess(PROCESS_TERMINATE | SYNCHRONIZE, FALSE, worker);
}

static void expect_end(HANDLE process)
{
    assert_int_equal(WaitForSingleObject(process, PATIENCE_MILLISECONDS), WAIT_OBJECT_0);
}

HOST_TEST(a_killed_worker_is_reported)
{
    struct os_handle channel;
    assert_true(TerminateProcess(start_hanging(&channel), 0));
    assert_int_equal(take_result(&channel).reply.status, -9);
}

HOST_TEST(a_busy_server_holds_up_no_other_request_and_an_abandoned_worker_ends)
{
    struct os_handle channel;
    HANDLE worker = start_hanging(&channel);
    expect_echo(10);
    os_handle_close(&channel);
    expect_end(worker);
}

static HANDLE only_server(void)
{
    struct os_handle channel; /* Another edition retires the servers that there are. */
    assert_int_equal(connect_to(os_own_file(), "--refuse", &channel), 0);
    os_handle_close(&channel);
    return OpenProcess(PROCESS_TERMINATE | SYNCHRONIZE, FALSE, expect_echo(10));
}

HOST_TEST(a_worker_ends_with_its_server_and_another_server_starts)
{
    HANDLE server = only_server();
    struct os_handle channel;
    HANDLE worker = start_hanging(&channel);
    assert_true(TerminateProcess(server, 1));
    expect_end(worker);
    expect_end(server);
    assert_false(os_channel_receive(&channel, &(struct reply){0}, sizeof(struct reply)));
    os_handle_close(&channel);
    expect_echo(10);
}

HOST_TEST(an_idle_server_ends)
{
    expect_end(only_server());
    expect_echo(10);
}

HOST_TEST(a_service_that_cannot_start_says_why)
{
    struct os_handle channel;
    assert_int_equal(connect_to("C:/no/such.exe", "", &channel), ENOENT);
    assert_int_equal(connect_to(os_own_file(), "--refuse", &channel), 0);
    assert_false(os_channel_receive(&channel, &(char){0}, 1));
    os_handle_close(&channel);
    char words[100] = "";
    os_service_last_words(words, sizeof words - 1);
    ASSERT_CONTAINS(words, "error: not today");
}
