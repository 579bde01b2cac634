/* A libvulkan.so.1 that stands before the real one. It counts calls, disguises lavapipe as other GPUs, and fails on
 * request. A disguise must be on before the process first asks for a GPU. */
#ifndef CLARION_TESTS_VULKAN_SPY_H
#define CLARION_TESTS_VULKAN_SPY_H

#include <stdbool.h>
#include <stdint.h>

struct spy {
    bool is_discrete;     /* with memory that the host cannot map */
    bool is_listed_twice; /* as if it had two drivers */
    bool lacks_addresses; /* also under SPY_LACKS_ADDRESSES=1 */
    bool lacks_timestamps, never_filters;
    uint32_t nvidia_driver;  /* unless 0, the VkDriverId of a GPU of NVIDIA's */
    bool varies_sub_groups;  /* from 4 to 8 */
    uint32_t most_groups;    /* along each axis of a dispatch, unless 0 */
    uint32_t driver_version; /* unless 0; the self-test's verdict is cached by it */

    _Atomic bool drops_dispatches, refuses_memory, refuses_pipelines, is_lost;
    _Atomic bool holds_fences; /* No submission seems to end. */
    _Atomic uint64_t
        nanoseconds_for_a_group; /* Unless 0, each timestamp is that many later for each group last dispatched. */

    _Atomic unsigned instances, devices, allocations, submissions, dispatches, copies, pipelines, pinned_pipelines;
    _Atomic unsigned dedicated_allocations, live_images, copies_to_images;
    _Atomic uint64_t groups_last_dispatched, most_groups_dispatched;
};

extern struct spy spy;

#endif
