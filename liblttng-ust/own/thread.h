/* Threads of ours, which the application should not notice. */
#ifndef LIBLTTNG_UST_OWN_THREAD_H
#define LIBLTTNG_UST_OWN_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

#include "common/base/compiler.h"
#include "common/wire/messages.h"

/* All zeros is a thread that does not run. */
struct own_thread {
	pthread_t id;
	pid_t tid;
	bool is_started;
	void (*run)(void);
};

/* Once, from the constructor. */
void own_threads_init(void);

/* Starts a thread with a small stack and every signal blocked. */
int own_thread_start(struct own_thread *thread, void (*run)(void)) MUST_CHECK;

/* Returns once the kernel no longer counts the thread. */
void own_thread_join(struct own_thread *thread);

bool own_thread_is_current(const struct own_thread *thread);

/* The name of the last application thread to note its own, or else of the calling thread. */
void own_thread_note_process_name(void);
void own_thread_note_main_name(void);
void own_thread_process_name(char name[WIRE_PROCNAME_SIZE]);

/*
 * Gives the calling thread a descriptor table that holds nothing of the application's, except
 * perhaps its standard error. Numbers 0 to 2 are taken.
 */
int own_thread_leave_descriptors(bool keep_stderr) MUST_CHECK;

/* Holding it would keep a pipe open that the application has closed. */
void own_thread_drop_stderr(void);

#endif
