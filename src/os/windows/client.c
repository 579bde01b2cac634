/* The application's side of a service. */
#include "os/service.h"

#include "os/windows/handles.h"
#include "os/windows/pipe.h"
#include "os/windows/service.h"
#include "os/windows/spawn.h"
#include "os/windows/text.h"
#include "util/lock.h"
#include "util/numbers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENDING_MILLISECONDS = 1000 };

struct server {
    struct helper helper;
    HANDLE output;
    uint64_t edition;
    const struct os_handle *channel; /* while it is busy */
    struct server *next;
};

static struct lock lock;
static struct server *servers;
static char last_words[1024];

/* One that the system could not load has printed nothing. */
static void keep_last_words(const struct server *server)
{
    DWORD code = 0;
    WaitForSingleObject(server->helper.process, ENDING_MILLISECONDS);
    size_t length = min_size(pipe_count(server->output), sizeof last_words - 1);
    last_words[pipe_receive(server->output, last_words, length) ? length : 0] = '\0';
    if (!length && GetExitCodeProcess(server->helper.process, &code) && code && code != STILL_ACTIVE)
        snprintf(last_words, sizeof last_words, "error: the compiler ended with the code 0x%lx\n", code);
}

/* It ends when it sees that its input is closed. */
static void free_server(struct server *server)
{
    helper_close(&server->helper);
    CloseHandle(server->output);
    free(server);
}

/* Under the lock. */
static void drop_idle_servers(bool (*is_unwanted)(const struct server *server, uint64_t edition), uint64_t edition)
{
    for (struct server **link = &servers, *server; (server = *link);) {
        if (server->channel || !is_unwanted(server, edition)) {
            link = &server->next;
            continue;
        }
        *link = server->next;
        if (pipe_is_broken(server->helper.input))
            keep_last_words(server);
        free_server(server);
    }
}

static bool has_ended(const struct server *server, __attribute__((unused)) uint64_t edition)
{
    return pipe_is_broken(server->helper.input);
}

static bool is_unfit(const struct server *server, uint64_t edition)
{
    return server->edition != edition || has_ended(server, edition);
}

static struct server *claim_idle_server(uint64_t edition, const struct os_handle *channel)
{
    lock_acquire(&lock);
    drop_idle_servers(is_unfit, edition);
    struct server *server = servers;
    while (server && server->channel)
        server = server->next;
    if (server)
        server->channel = channel;
    lock_release(&lock);
    return server;
}

/* The system's own libraries need SystemRoot. */
static wchar_t *environment_of(const struct os_service *service)
{
    size_t count = 0;
    while (service->environment[count])
        count++;
    char root[MAX_PATH + sizeof "SystemRoot="] = "SystemRoot=";
    GetSystemWindowsDirectoryA(strchr(root, '\0'), MAX_PATH);
    char **variables = (char **)calloc(count + 2, sizeof *variables);
    if (!variables)
        return NULL;
    memcpy((void *)variables, (const void *)service->environment, count * sizeof *variables);
    variables[count] = root;
    wchar_t *block = environment_block(variables);
    free((void *)variables);
    return block;
}

static bool start_process(struct server *server, const struct os_service *service, HANDLE output)
{
    wchar_t *program = wide_path(service->arguments[0]);
    struct helper_start start = {ROLE_SERVER, program, command_line(service->arguments), environment_of(service),
                                 output,      NULL};
    errno = ENOMEM;
    bool is_started = program && start.command_line && start.environment && helper_start(&server->helper, &start);
    free(program);
    free(start.command_line);
    free(start.environment);
    return is_started;
}

static struct server *start_server(const struct os_service *service, const struct os_handle *channel)
{
    struct server *server = malloc(sizeof *server);
    HANDLE output[2];
    if (!server || !pipe_create(output, true)) {
        free(server);
        return NULL;
    }
    *server = (struct server){.output = output[0], .edition = service->edition, .channel = channel};
    bool is_started = start_process(server, service, output[1]);
    CloseHandle(output[1]);
    if (!is_started) {
        free_server(server);
        return NULL;
    }
    lock_acquire(&lock);
    server->next = servers;
    servers = server;
    lock_release(&lock);
    return server;
}

/* If the server has ended, the channel will show that. */
static void invite(const struct server *server, HANDLE channel)
{
    DWORD count = GetCurrentDirectoryW(0, NULL);
    wchar_t *folder = calloc(count + 1, sizeof *folder);
    if (folder)
        GetCurrentDirectoryW(count, folder);
    struct invitation invitation = {folder ? helper_give(&server->helper, channel) : NULL,
                                    (count + 1) * sizeof *folder};
    if (invitation.channel && pipe_send(server->helper.input, &invitation, sizeof invitation))
        pipe_send(server->helper.input, folder, invitation.folder_size);
    free(folder);
}

int os_service_connect(const struct os_service *service, struct os_handle *channel)
{
    HANDLE ends[2];
    if (!pipe_create(ends, false))
        return errno;
    *channel = handle_from(ends[0]);
    struct server *server = claim_idle_server(service->edition, channel);
    if (!server)
        server = start_server(service, channel);
    int error = server ? 0 : errno;
    if (server)
        invite(server, ends[1]);
    else
        os_handle_close(channel);
    CloseHandle(ends[1]);
    return error;
}

/* A channel's server is then free for the next request. */
void os_handle_close(struct os_handle *handle)
{
    if (!handle->is_open)
        return;
    CloseHandle(system_handle(handle));
    handle->is_open = false;
    lock_acquire(&lock);
    for (struct server *server = servers; server; server = server->next)
        if (server->channel == handle)
            server->channel = NULL;
    lock_release(&lock);
}

size_t os_service_last_words(char *words, size_t capacity)
{
    lock_acquire(&lock);
    drop_idle_servers(has_ended, 0);
    size_t length = min_size(strlen(last_words), capacity);
    memcpy(words, last_words, length); /* NOLINT(bugprone-not-null-terminated-result): the length is returned */
    lock_release(&lock);
    return length;
}
