/* Threads that call the application back. Its own threads may hold any lock when they call OpenCL, and a device's have
 * commands to run, so neither can. Errands start in order and run one at a time, until one blocks and is passed. */
#ifndef CLARION_CORE_COURIER_H
#define CLARION_CORE_COURIER_H

#include <stdbool.h>
#include <stdint.h>

struct errand {
    struct errand *next;
    void (*function)(void *subject);
    void *subject;
};

/* The errand must last until its function is called. False if there is no courier, and none can start. */
bool courier_send(struct errand *errand, void (*function)(void *subject), void *subject);

/* The same, but without a courier the calling thread runs it. */
void courier_send_or_run(struct errand *errand, void (*function)(void *subject), void *subject);

/* How many errands have been sent so far. */
uint64_t courier_count(void);

/* Gives that many errands a moment to end, since programs expect a callback to have run once the call that caused it
 * returns. The caller may hold what one of them needs, so all the moments that run out add up to a tenth of a second.
 */
void courier_linger(uint64_t count);

/* The same for all errands, if there are more than the count. */
void courier_linger_if_beyond(uint64_t count);

/* Before a thread waits. If it is running an errand, later ones may pass that at once. */
void courier_step_aside(void);

#endif
