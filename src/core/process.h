/* State that the whole process shares, and what becomes of it in a fork. */
#ifndef CLARION_CORE_PROCESS_H
#define CLARION_CORE_PROCESS_H

/* For short and rare sections, which take no lock but the couriers' and call no callback. A fork waits for it. */
void process_lock(void);
void process_unlock(void);

/* Grows in the child of each fork, where the threads that were to run earlier commands do not exist. */
unsigned process_generation(void);

#endif
