/* Sleeping until another thread changes a word. These leave errno alone. */
#ifndef CLARION_OS_FUTEX_H
#define CLARION_OS_FUTEX_H

/* Sleeps unless the word has changed. It may return early, so call it in a loop. */
void futex_wait(_Atomic int *word, int expected);

/* The same, for less than a second. */
void futex_wait_for(_Atomic int *word, int expected, long nanoseconds);

/* Does not touch the word, which may thus have been freed. */
void futex_wake(_Atomic int *word, int thread_count);

#endif
