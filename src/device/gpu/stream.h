/* A queue's commands, from when they are submitted until they are retired, in one list:
 *
 *     first ... last_issued   are in the timeline, or need nothing there
 *     unissued ... last       are held back by the first of them, which needs those before it to be over
 *
 * The thread that submits work issues it. Any one thread at a time tends the stream: it asks how far the GPU has got,
 * retires what is done, and issues or runs what was held back. */
#ifndef CLARION_DEVICE_GPU_STREAM_H
#define CLARION_DEVICE_GPU_STREAM_H

#include "device/gpu/end_signal.h"
#include "device/gpu/marks.h"

struct stream {
    struct stream *next; /* of the GPU */
    struct gpu *gpu;
    void *timeline;
    _Atomic bool is_open;
    struct stream *_Atomic beside[2]; /* for downloads and for uploads; they stay open */

    struct lock lock;
    struct work *_Atomic first;
    struct work *last_issued, *unissued, *last;
    struct work *first_marked, *last_marked; /* the issued work that has an end mark */
    unsigned unmarked;                       /* work on the GPU since the last mark */
    bool owes_mark;                          /* some of that is observed */
    _Atomic unsigned host_writers;           /* issued work with writes_host */
    _Atomic bool is_urgent;                  /* until the list is next empty */
    uint64_t lone_issue_time;                /* of the only unmarked work on the GPU, or 0 */
    struct marks marks;
    struct end_signal end_signal;

    _Atomic bool is_tended;
    _Atomic unsigned waiters; /* the application's threads that keep tending it */
    _Atomic uint64_t last_wait;
};

/* The operations of device.h and device/gpu.h. */
void *stream_open(struct device *device);
void stream_close(void *stream);
void *stream_choose(void *handle, const struct work *work);
void stream_hurry(void *handle);
void stream_flush(void *handle);
bool stream_submit(struct device *device, struct work *work, bool caller_waits);
bool stream_help(struct device *device, const struct awaited *awaited);

/* Takes one step, unless another thread is at it. Returns whether anything moved. */
bool stream_tend(struct stream *stream);

#endif
