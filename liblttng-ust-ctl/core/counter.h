/* Counters that applications add to and the session daemon reads. */
#ifndef LIBLTTNG_UST_CTL_CORE_COUNTER_H
#define LIBLTTNG_UST_CTL_CORE_COUNTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNTER_MAX_DIMENSIONS 4

typedef struct daemon_counter daemon_counter;

struct counter_settings {
	size_t dimension_count;
	uint64_t sizes[COUNTER_MAX_DIMENSIONS];
	uint64_t largest; /* of the counter's signed type */
	bool saturates;
	bool wraps_signed; /* else to 0, for a daemon that takes a negative sum for an error */
	bool coalesces;    /* rules that give one key count an event once */
	bool has_global;
	uint32_t cpu_count;
};

/* NULL on failure. */
daemon_counter *daemon_counter_create(const struct counter_settings *settings);
void daemon_counter_destroy(daemon_counter *counter);

const struct counter_settings *daemon_counter_settings(const daemon_counter *counter);

/* For counter_map(). CPU -1 is the global part. Returns -1 if there is no such part. */
int daemon_counter_fd(const daemon_counter *counter, int cpu);

/* These return 0 or a negative errno. */
int daemon_counter_read(daemon_counter *counter, const size_t *indexes, int cpu, int64_t *value,
			bool *overflow, bool *underflow);
int daemon_counter_sum(daemon_counter *counter, const size_t *indexes, int64_t *value,
		       bool *overflow, bool *underflow);
int daemon_counter_clear(daemon_counter *counter, const size_t *indexes);

#endif
