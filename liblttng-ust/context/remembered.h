/* The contexts that take a system call to learn, and what stands in for it in a sandbox. */
#ifndef LIBLTTNG_UST_CONTEXT_REMEMBERED_H
#define LIBLTTNG_UST_CONTEXT_REMEMBERED_H

#include <stdint.h>
#include <sys/types.h>

#include "common/schema/contexts.h"

/* The calling thread's. `name` holds what it last knew, or is empty. */
void remembered_name(pid_t tid, char name[CONTEXT_PROCNAME_SIZE]);

/* An ID or a namespace. */
uint32_t remembered_value(enum context_id id);

void remember_name(pid_t tid, const char *name);

/* A channel or a filter has asked for an ID or a namespace. */
void remember_values_from_now(void);

/* Before the program enters a sandbox, and when its identity changes in there. */
void remember_all(void);

void remember_in_child(void);

#endif
