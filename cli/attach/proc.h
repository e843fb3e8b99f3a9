/* What /proc says of another process. */
#ifndef CLI_ATTACH_PROC_H
#define CLI_ATTACH_PROC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Starts as zeros. `items` is for free(). */
struct pids {
	pid_t *items;
	size_t count;
};

/* Does nothing if it is there already. */
void pids_add(struct pids *pids, pid_t pid);

/* The text of /proc/PID/NAME, for free(). It is empty if that cannot be read. */
char *proc_text(pid_t pid, const char *name);

/* The nth number, from 0, after `key` in the status of a process or thread; or -1. */
int64_t proc_status(pid_t pid, const char *key, unsigned int nth, int base);

/* The letter that ps shows, or 0 if it is gone. */
char proc_state(pid_t pid);

/* The name of a process or thread, for free(). */
char *proc_name(pid_t pid);

/* The main thread comes first. */
struct pids proc_threads(pid_t pid);

/* Adds the descendants of those that are there. */
void proc_add_descendants(struct pids *pids);

/* Whether /proc/PID/NAME is the same file as `ours`. */
bool proc_shares(pid_t pid, const char *name, const char *ours);

#endif
