/* Events as lines of text or of JSON, for `view` and `record --live`. */
#ifndef CLI_REPORT_LISTING_H
#define CLI_REPORT_LISTING_H

#include <time.h>

#include "cli/analysis/query.h"

/* A thread's column, as it was last printed. */
struct thread_caption {
	const struct thread *thread;
	char name[THREAD_NAME_SIZE];
	int width;
	struct text text;
};

struct listing {
	const struct query *options;
	struct output output; /* the caller opens and closes it */
	struct pairing pairing;
	int64_t base_ns; /* what relative times count from */
	int thread_width;
	struct thread_caption threads[256];
	struct text *names; /* by type, ready to print; empty until used */
	size_t name_count;
	/* What the pairing says of the current event. */
	bool begins;
	int64_t duration_ns; /* or -1 */
	/* The last wall-clock second that was printed. */
	time_t second;
	char second_text[64];
};

/* Says what is wrong with the options, if anything. It needs listing_fini() either way. */
bool listing_init(struct listing *listing, const struct query *options,
		  const struct reader *reader);

/* Until the records end, or the output takes no more. */
void listing_print(struct listing *listing, struct reader *reader);
void listing_fini(struct listing *listing);

#endif
