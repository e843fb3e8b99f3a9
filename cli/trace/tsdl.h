/*
 * Reading back the metadata that the recorder writes. It knows that dialect of CTF's language
 * alone, and refuses any other text, which libbabeltrace2 then judges.
 */
#ifndef CLI_TRACE_TSDL_H
#define CLI_TRACE_TSDL_H

#include <lttng/ust-schema.h>

#include "cli/base/map.h"
#include "common/base/arena.h"

/*
 * Fields have the names that readers show. A sequence's length and a variant's tag, which readers
 * show as members of their own, are hidden fields before the one whose first bytes they are.
 */
struct tsdl {
	unsigned char uuid[16];
	const char *hostname; /* or NULL */
	const char *command;  /* or NULL */
	uint64_t frequency;
	int64_t offset_s;
	uint64_t offset_ticks;
	struct lttng_ust_schema_struct contexts;
	struct map structs; /* those that have a name */
	struct arena arena;
};

/* Both take text that ends with a NUL, and return what follows their part, or NULL. */

/* Reads all that comes before the first event. It needs tsdl_fini() either way. */
const char *tsdl_read_start(struct tsdl *tsdl, const char *text);

/* Reads one block. The event's name is NULL if the block was a struct. */
const char *tsdl_read_block(struct tsdl *tsdl, const char *text, uint32_t *id,
			    struct lttng_ust_schema_event *event);

void tsdl_fini(struct tsdl *tsdl);

#endif
