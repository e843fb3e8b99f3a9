/*
 * What markers leave in a program for the tracer.
 *
 * Contract: compiled into applications, and copied into other projects. None of it ever changes.
 */
#ifndef LTTNG_UST_MARKER_ABI_H
#define LTTNG_UST_MARKER_ABI_H

#define LTTNG_UST__MARKERS_MAGIC 0x317372656b72616dUL
#define LTTNG_UST__MARKERS_NOTE_TYPE 3
#define LTTNG_UST__MARKERS_VARIABLE "LTTNG_UST_MARKER_TRACER"

enum lttng_ust__marker_kind {
	LTTNG_UST__MARKER_EVENT,
	LTTNG_UST__MARKER_COUNTER,
	LTTNG_UST__MARKER_QUERY /* records nothing, and is enabled with the marker of its name */
};

/* One use of a macro. The tracer owns the members that have no comment, and `enabled`. */
struct lttng_ust__marker {
	const char *names; /* "provider:name" with the provider expanded, a NUL, then as written */
	void *event[6];
	int enabled;        /* not 0 while some session wants the event */
	const char *format; /* as for printf() */
	void *plan;
	struct lttng_ust__marker *next; /* in its module's list */
	int level;                      /* 0 to 14 */
	int kind;                       /* enum lttng_ust__marker_kind */
};

/* Text that need not end with a NUL. */
struct lttng_ust__marker_text {
	const char *data;
	unsigned long size;
};

/* Of the module that starts and the tracer that finds it, whichever is later does the loading. */
enum lttng_ust__markers_state {
	LTTNG_UST__MARKERS_STARTED = 1,
	LTTNG_UST__MARKERS_STOPPED = 2,
	LTTNG_UST__MARKERS_FOUND = 4, /* the tracer has set the four functions */
	LTTNG_UST__MARKERS_LOADED = 8
};

/* The markers of one module, that is an executable or a shared object. An ELF note leads here. */
struct lttng_ust__markers {
	unsigned long magic;
	struct lttng_ust__markers *self;
	struct lttng_ust__marker *first, *end; /* those of C files */
	struct lttng_ust__marker *list;        /* those of C++ files, newest first */
	int state;                             /* bits of enum lttng_ust__markers_state */
	void (*record)(const struct lttng_ust__marker *, const char *format, ...);
	/* Argument N points to a struct lttng_ust__marker_text if kinds[N] is 't'. */
	void (*record_texts)(const struct lttng_ust__marker *, const char *kinds, ...);
	void (*load)(struct lttng_ust__markers *);
	void (*unload)(struct lttng_ust__markers *);
	void *provider[4]; /* the tracer's */
};

#endif
