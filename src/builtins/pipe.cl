/* Pipes, under the names that clang calls. Nothing here waits: a reservation fails if one of its slots is not ready. */
#include "abi/pipe.h"
#include "builtins/group/group.h"

#pragma clang diagnostic ignored "-Watomic-alignment"

typedef global struct pipe_header *header;

/* A reservation is its first slot, below one more than its length. Neither 0 nor all ones is valid. */
#define NO_RESERVATION 0UL

HELPER bool is_valid(ulong reservation)
{
    return reservation != NO_RESERVATION && reservation != ULONG_MAX;
}

HELPER uint length_of(ulong reservation)
{
    return is_valid(reservation) ? (reservation >> 32) - 1 : 0;
}

HELPER uint slot_of(header ring, ulong reservation, uint index)
{
    ulong slot = (reservation & UINT_MAX) + index;
    return slot < ring->capacity ? slot : slot - ring->capacity;
}

HELPER global uint *states_of(header ring)
{
    return (global uint *)(ring + 1);
}

HELPER bool are_ready(header ring, enum pipe_end end, ulong position, uint count)
{
    for (ulong at = position; at < position + count; at++)
        if (__atomic_load_n(states_of(ring) + at % ring->capacity, __ATOMIC_ACQUIRE) !=
            (uint)(at / ring->capacity * 2 + end))
            return false;
    return true;
}

/* It goes round again only when another reservation has succeeded. */
HELPER ulong reserve(header ring, enum pipe_end end, uint count, uint size)
{
    if (count > ring->capacity || size > ring->packet_size)
        return NO_RESERVATION;
    global ulong *reserved = &ring->ends[end].reserved;
    ulong position = __atomic_load_n(reserved, __ATOMIC_RELAXED);
    bool is_ready;
    do
        is_ready = are_ready(ring, end, position, count);
    while (!__atomic_compare_exchange_n(reserved, &position, position + (is_ready ? count : 0), false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
    return is_ready ? (count + 1UL) << 32 | position % ring->capacity : NO_RESERVATION;
}

HELPER void commit(header ring, ulong reservation)
{
    for (uint index = 0; index < length_of(reservation); index++) {
        global uint *state = states_of(ring) + slot_of(ring, reservation, index);
        __atomic_store_n(state, __atomic_load_n(state, __ATOMIC_RELAXED) + 1, __ATOMIC_RELEASE);
    }
}

HELPER int move(header ring, enum pipe_end end, ulong reservation, uint index, generic void *packet, uint size)
{
    if (index >= length_of(reservation) || size > ring->packet_size)
        return -1;
    global uchar *slot = (global uchar *)(states_of(ring) + ring->capacity) +
                         (ulong)slot_of(ring, reservation, index) * ring->packet_size;
    if (end == PIPE_READING_END)
        __builtin_memcpy(packet, slot, size);
    else
        __builtin_memcpy(slot, packet, size);
    return 0;
}

#define DEFINE_FOR_GROUP(group, verb, end, own_id)                                                                     \
    ulong __##group##_reserve_##verb##_pipe(ulong ring, uint count, uint size, uint alignment)                         \
    {                                                                                                                  \
        return group##_broadcast(own_id() == 0 ? reserve((header)ring, end, count, size) : NO_RESERVATION, 0);         \
    }                                                                                                                  \
    void __##group##_commit_##verb##_pipe(ulong ring, ulong reservation, uint size, uint alignment)                    \
    {                                                                                                                  \
        group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                                         \
        if (own_id() == 0)                                                                                             \
            commit((header)ring, reservation);                                                                         \
    }

/* One work-item of a group of any shape. */
#define work_group_broadcast(value, first) work_group_broadcast(value, first, first, first)

#define DEFINE_END(verb, access, end)                                                                                  \
    ulong __reserve_##verb##_pipe(ulong ring, uint count, uint size, uint alignment)                                   \
    {                                                                                                                  \
        return reserve((header)ring, end, count, size);                                                                \
    }                                                                                                                  \
    void __commit_##verb##_pipe(ulong ring, ulong reservation, uint size, uint alignment)                              \
    {                                                                                                                  \
        commit((header)ring, reservation);                                                                             \
    }                                                                                                                  \
    int __##verb##_pipe_4(ulong ring, ulong reservation, uint index, generic void *packet, uint size, uint alignment)  \
    {                                                                                                                  \
        return move((header)ring, end, reservation, index, packet, size);                                              \
    }                                                                                                                  \
    int __##verb##_pipe_2(ulong ring, generic void *packet, uint size, uint alignment)                                 \
    {                                                                                                                  \
        ulong reservation = reserve((header)ring, end, 1, size);                                                       \
        int status = move((header)ring, end, reservation, 0, packet, size);                                            \
        commit((header)ring, reservation);                                                                             \
        return status;                                                                                                 \
    }                                                                                                                  \
    uint __get_pipe_max_packets_##access(ulong ring, uint size, uint alignment)                                        \
    {                                                                                                                  \
        return ((header)ring)->capacity;                                                                               \
    }                                                                                                                  \
    uint __get_pipe_num_packets_##access(ulong ring, uint size, uint alignment)                                        \
    {                                                                                                                  \
        ulong read = __atomic_load_n(&((header)ring)->ends[PIPE_READING_END].reserved, __ATOMIC_ACQUIRE);              \
        ulong written = __atomic_load_n(&((header)ring)->ends[PIPE_WRITING_END].reserved, __ATOMIC_ACQUIRE);           \
        return clamp((long)(written - read), 0L, (long)((header)ring)->capacity);                                      \
    }                                                                                                                  \
    DEFINE_FOR_GROUP(work_group, verb, end, get_local_linear_id)                                                       \
    DEFINE_FOR_GROUP(sub_group, verb, end, get_sub_group_local_id)

DEFINE_END(read, ro, PIPE_READING_END)
DEFINE_END(write, wo, PIPE_WRITING_END)

bool is_valid_reservation(ulong reservation) __asm__("_Z19is_valid_reserve_id13ocl_reserveid");
bool is_valid_reservation(ulong reservation)
{
    return is_valid(reservation);
}

/* For CLK_NULL_RESERVE_ID, of which clang's own definition gives invalid code. */
ulong __clarion_no_reservation(void)
{
    return NO_RESERVATION;
}
