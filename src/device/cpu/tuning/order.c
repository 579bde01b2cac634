#include "device/cpu/tuning/order.h"

#include "device/thread.h"
#include "util/futex.h"

#include <stdlib.h>
#include <string.h>

/* Whoever finds that the other side has left the running state frees the order. */
enum order_state { ORDER_RUNNING, ORDER_DONE, ORDER_ABANDONED };

struct order {
    _Atomic enum order_state state;
    struct variant variant;
    struct module module;
    struct known_integers integers;
    struct loaded_kernel *code;
    char name[];
};

static _Atomic bool is_compiling;

/* A program with one thread may fork whenever it likes, and its child must not find the dynamic linker half way. */
static struct lock loading;

static struct loaded_kernel *free_order(struct order *order)
{
    struct loaded_kernel *code = order->code;
    text_free(&order->module.bitcode);
    free(order);
    return code;
}

/* A failure goes unreported, since the kernel has code that works. */
static void *run_order(void *argument)
{
    struct order *order = argument;
    pthread_setname_np(pthread_self(), "clarion-tuning");
    struct text object = {0}, path = {0}, log = {0};
    bool is_compiled = kernel_compile(&order->variant.request, &object, &path, &log) == BUILD_SUCCEEDED;
    lock_acquire(&loading);
    if (is_compiled)
        order->code = kernel_open(order->name, &object, &path, &log);
    if (atomic_exchange(&order->state, ORDER_DONE) == ORDER_ABANDONED)
        kernel_unload(free_order(order));
    lock_release(&loading);
    text_free(&object);
    text_free(&path);
    text_free(&log);
    is_compiling = false;
    return NULL;
}

static struct order *copy_request(const struct kernel_request *request)
{
    size_t name_size = strlen(request->name) + 1;
    struct order *order = calloc(1, sizeof *order + name_size);
    if (!order)
        return NULL;
    variant_keep_request(&order->variant, request);
    order->module = (struct module){.kind = request->module->kind, .flags = request->module->flags};
    text_append(&order->module.bitcode, request->module->bitcode.data, request->module->bitcode.size);
    order->integers = *request->integers;
    order->variant.request.name = memcpy(order->name, request->name, name_size);
    order->variant.request.module = &order->module;
    order->variant.request.integers = &order->integers;
    return order;
}

struct order *order_place(const struct kernel_request *request)
{
    if (atomic_exchange(&is_compiling, true))
        return NULL;
    struct order *order = copy_request(request);
    pthread_t thread;
    if (order && thread_start(&thread, run_order, order)) {
        pthread_detach(thread);
        return order;
    }
    if (order)
        free_order(order);
    is_compiling = false;
    return NULL;
}

bool order_is_done(const struct order *order)
{
    return order->state == ORDER_DONE;
}

struct loaded_kernel *order_close(struct order *order)
{
    return atomic_exchange(&order->state, ORDER_ABANDONED) == ORDER_DONE ? free_order(order) : NULL;
}

static void before_fork(void)
{
    lock_acquire(&loading);
}

static void after_fork_in_parent(void)
{
    lock_release(&loading);
}

/* An order that was running never ends there. */
static void after_fork_in_child(void)
{
    is_compiling = false;
    lock_release(&loading);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
