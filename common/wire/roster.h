/*
 * Where the threads of traced programs tell a recorder their names, so that no event has to.
 *
 * Contract: shared memory, under WIRE_VERSION. Any word may hold anything.
 *
 * A writer takes the next serial number and fills that number's entry, whatever it held. So nobody
 * waits, and what a slow reader misses is the oldest. An entry's `serial` is 0 while it is filled.
 *
 * ORDER(entry-whole): without it the reader could take the fields of two writers for one entry.
 */
#ifndef COMMON_WIRE_ROSTER_H
#define COMMON_WIRE_ROSTER_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "common/wire/messages.h"

#define ROSTER_LENGTH 8192

union roster_entry {
	struct {
		uint64_t serial; /* from 1 */
		uint64_t time;   /* on the channel's clock; the name holds from then on */
		uint32_t pid_ns; /* as the recorder told it */
		int32_t pid;
		int32_t tid;
		uint32_t unused;
		char name[WIRE_PROCNAME_SIZE];
	};
	uint64_t words[6];
};

struct roster {
	uint64_t last_serial;
	union roster_entry entries[ROSTER_LENGTH];
};

/* Async-signal-safe. */
static inline void roster_write(struct roster *roster, const union roster_entry *entry)
{
	const uint64_t serial = __atomic_add_fetch(&roster->last_serial, 1, __ATOMIC_RELAXED);
	union roster_entry *to = &roster->entries[(serial - 1) % ROSTER_LENGTH];

	__atomic_store_n(&to->serial, 0, __ATOMIC_RELAXED);
	/* ORDER(entry-whole), release halves. */
	for (size_t i = 1; i < ARRAY_SIZE(to->words); i++)
		__atomic_store_n(&to->words[i], entry->words[i], __ATOMIC_RELEASE);
	__atomic_store_n(&to->serial, serial, __ATOMIC_RELEASE);
}

/* False if the entry is unused, or is being filled. */
static inline bool roster_read(const struct roster *roster, size_t idx, union roster_entry *entry)
{
	const union roster_entry *from = &roster->entries[idx];

	/* ORDER(entry-whole), acquire halves. */
	for (size_t i = 0; i < ARRAY_SIZE(from->words); i++)
		entry->words[i] = __atomic_load_n(&from->words[i], __ATOMIC_ACQUIRE);
	return entry->serial && entry->serial == __atomic_load_n(&from->serial, __ATOMIC_RELAXED);
}

#endif
