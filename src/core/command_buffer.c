#include "core/command_buffer.h"

#include "core/process.h"

#include <stdlib.h>

/* The steps, which do not change once a replay shares them. */
struct script {
    _Atomic size_t users;
    struct sequence_memo *_Atomic memo;
    cl_uint count, capacity;
    struct work *steps[]; /* NULL for one that does nothing */
};

struct replay {
    struct sequence_work sequence;
    struct script *script;
};

static struct script *resize_script(struct script *script, cl_uint capacity)
{
    struct script *resized = realloc(script, sizeof *script + capacity * sizeof(struct work *));
    if (resized && !script)
        *resized = (struct script){.users = 1};
    if (resized)
        resized->capacity = capacity;
    return resized;
}

static void release_memo(struct sequence_memo *memo)
{
    if (memo)
        memo->release(memo);
}

static void release_script(struct script *script)
{
    if (!script || --script->users)
        return;
    release_memo(script->memo);
    for (cl_uint i = 0; i < script->count; i++)
        if (script->steps[i])
            object_release(command_of(script->steps[i]));
    free(script);
}

void dispatch_free(cl_mutable_command_khr dispatch)
{
    dispatch->object.type = OBJECT_DESTROYED;
    object_release(dispatch->kernel);
    object_release(dispatch->dispatch.kernel);
    free(dispatch);
}

static void destroy_buffer(void *object)
{
    cl_command_buffer_khr buffer = object;
    for (cl_mutable_command_khr dispatch = buffer->dispatches, next; dispatch; dispatch = next) {
        next = dispatch->next;
        dispatch_free(dispatch);
    }
    release_script(buffer->script);
    if (buffer->recorder)
        object_release(buffer->recorder);
    object_release(buffer->queue);
    free(buffer);
}

cl_command_buffer_khr command_buffer_create(cl_command_queue queue)
{
    cl_command_buffer_khr buffer = malloc(sizeof *buffer);
    if (!buffer)
        return NULL;
    *buffer = (struct _cl_command_buffer_khr){.context = queue->context, .queue = queue};
    object_init(&buffer->object, OBJECT_COMMAND_BUFFER, destroy_buffer);
    object_retain(queue);
    buffer->script = resize_script(NULL, 1);
    buffer->recorder = queue_create(queue->context, queue->device, 0);
    if (!buffer->script || !buffer->recorder) {
        object_release(buffer);
        return NULL;
    }
    buffer->recorder->only_records = true;
    return buffer;
}

cl_uint command_buffer_length(cl_command_buffer_khr buffer)
{
    process_lock();
    cl_uint count = buffer->script->count;
    process_unlock();
    return count;
}

bool command_buffer_append(cl_command_buffer_khr buffer, cl_event step, cl_mutable_command_khr dispatch, cl_uint *index)
{
    process_lock();
    struct script *script = buffer->script;
    if (script->count == script->capacity)
        script = script->capacity <= CL_UINT_MAX / 2 ? resize_script(script, 2 * script->capacity) : NULL;
    if (script) {
        buffer->script = script;
        *index = script->count;
        script->steps[script->count++] = step ? &step->work : NULL;
    }
    if (script && dispatch) {
        dispatch->index = *index;
        dispatch->next = buffer->dispatches;
        buffer->dispatches = dispatch;
        buffer->incomplete_count += dispatch->dispatch.lacks_arguments;
    }
    process_unlock();
    return script != NULL;
}

bool command_buffer_finalise(cl_command_buffer_khr buffer)
{
    return !atomic_exchange(&buffer->is_finalised, true);
}

static struct script *copy_script(const struct script *script)
{
    struct script *copy = resize_script(NULL, script->count);
    for (cl_uint i = 0; copy && i < script->count; i++)
        if ((copy->steps[copy->count++] = script->steps[i]))
            object_retain(command_of(script->steps[i]));
    return copy;
}

static void exchange(cl_command_buffer_khr buffer, struct revision *revision)
{
    cl_mutable_command_khr command = revision->command;
    struct work **step = &buffer->script->steps[command->index];
    struct revision old = {command, command->dispatch, *step ? command_of(*step) : NULL};
    buffer->incomplete_count -= old.dispatch.lacks_arguments;
    buffer->incomplete_count += revision->dispatch.lacks_arguments;
    command->dispatch = revision->dispatch;
    *step = revision->step ? &revision->step->work : NULL;
    *revision = old;
}

bool command_buffer_revise(cl_command_buffer_khr buffer, struct revision *revisions, cl_uint count)
{
    process_lock();
    struct script *shared = buffer->script->users > 1 ? buffer->script : NULL;
    struct script *own = shared ? copy_script(shared) : buffer->script;
    struct sequence_memo *outdated = own ? atomic_exchange(&own->memo, NULL) : NULL;
    if (own) {
        buffer->script = own;
        for (cl_uint i = 0; i < count; i++)
            exchange(buffer, &revisions[i]);
    }
    process_unlock();
    release_memo(outdated);
    if (own)
        release_script(shared);
    return own != NULL;
}

static void release_replay(void *details)
{
    release_script(((struct replay *)details)->script);
}

cl_event command_buffer_replay(cl_command_buffer_khr buffer, cl_command_queue queue, cl_uint wait_count)
{
    struct command_shape shape = {CL_COMMAND_COMMAND_BUFFER_KHR, WORK_SEQUENCE, sizeof(struct replay), 0};
    cl_event command = command_create(queue, &shape, wait_count);
    if (!command)
        return NULL;
    process_lock();
    struct script *script = buffer->script;
    script->users++;
    process_unlock();
    *(struct replay *)command->work.details = (struct replay){{script->steps, script->count, &script->memo}, script};
    command->release_details = release_replay;
    command->work.must_gather = queue->context->first_gpu;
    return command;
}
