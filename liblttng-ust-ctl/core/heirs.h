/*
 * Keeping a process's own buffers open for the children that inherited them.
 *
 * A session daemon closes those buffers when their process goes. But a forked child writes there
 * until it has registered, and so does a process that has left to enter a namespace. They are told
 * by a lock on the ring's file, which lasts as long as any mapping that was made through it.
 */
#ifndef LIBLTTNG_UST_CTL_CORE_HEIRS_H
#define LIBLTTNG_UST_CTL_CORE_HEIRS_H

#include <sys/types.h>

struct heirs;

/* Sets `*fd` to the descriptor to send in the ring's place, and then close. NULL on failure. */
struct heirs *heirs_create(int sock, int ring_fd, int *fd);

/* Closes the descriptor that keeps the channel alive, once no process has the ring mapped. */
void heirs_await(struct heirs *heirs, int channel_fd);

/* Accepts NULL. */
void heirs_destroy(struct heirs *heirs);

#endif
