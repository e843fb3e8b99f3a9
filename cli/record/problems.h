/* Causes of missing events that no counter shows. Any thread may add one. */
#ifndef CLI_RECORD_PROBLEMS_H
#define CLI_RECORD_PROBLEMS_H

#include <stdbool.h>
#include <sys/types.h>

struct problems;

struct problems *problems_create(void);

/* The summary prints each text once, however many processes have it. */
void problems_add(struct problems *problems, const char *text);
void problems_withdraw(struct problems *problems, const char *text);

/* Printed likewise, but it does not make the recording incomplete. */
void problems_advise(struct problems *problems, const char *text);

/* A process that is not recorded. Those with one cause share a line, and the first cause stays. */
void problems_add_process(struct problems *problems, pid_t pid, const char *name, const char *cause,
			  ...) __attribute__((format(printf, 4, 5)));

/* These are for when no process is being served. */
bool problems_exist(const struct problems *problems);
bool problems_have_processes(const struct problems *problems);
void problems_report(const struct problems *problems);

#endif
