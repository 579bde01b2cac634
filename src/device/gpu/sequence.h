/* Replays of command buffers: work.h's steps for WORK_SEQUENCE. */
#ifndef CLARION_DEVICE_GPU_SEQUENCE_H
#define CLARION_DEVICE_GPU_SEQUENCE_H

#include "device/gpu/work.h"

/* It can be issued whole if no step prints, needs the host or touches its memory. */
bool sequence_can_be_issued(struct gpu *gpu, const struct sequence_work *sequence);
gpu_result sequence_issue(struct gpu *gpu, void *timeline, const struct sequence_work *sequence);

/* Waits for each step in turn. */
gpu_result sequence_run_on_host(struct gpu *gpu, struct work *command);

#endif
