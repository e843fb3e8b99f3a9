/* Which events begin and end which kinds of span, and what ties an end to its begin. */
#ifndef CLI_ANALYSIS_SPAN_KIND_H
#define CLI_ANALYSIS_SPAN_KIND_H

#include "cli/analysis/cover.h"
#include "cli/analysis/field.h"
#include "cli/analysis/selection.h"
#include "cli/analysis/waits.h"
#include "cli/base/words.h"

/* How many of the fields that both events have are compared. */
#define SPAN_MAX_SHARED 6

enum span_tie {
	TIE_THREAD,   /* the thread's innermost */
	TIE_FUNCTION, /* the same, of one address: the events of -finstrument-functions */
	TIE_FRAME,    /* a probed call's frame, within the process */
	TIE_ID,       /* the field `id`, within the process */
	TIE_KEY,      /* the field that --span names, anywhere */
};

/* A field of both events, in spans that were paired by thread. */
struct shared_field {
	const char *name;
	uint64_t disagreements;
	uint64_t balance; /* 0 if the begins and the ends had the same values, in whatever order */
};

struct role;

struct span_kind {
	size_t idx;
	char *name;
	const char *begin_name;
	const char *end_name;
	enum span_tie tie;
	struct field_ref key;
	struct shared_field shared[SPAN_MAX_SHARED];
	size_t shared_count;
	struct role **roles;
	size_t role_count;
	bool is_ruled;        /* --span made it */
	bool is_in_channels;  /* in more than one, so an event may come twice */
	bool has_new_roles;   /* since its tie was chosen */
	bool ids_are_checked; /* whether they match up is known */
	bool ids_differ;
	/* For the pairing. */
	size_t open_count;
	bool has_paired;
	struct covers covers;
	struct split_covers split_covers;
};

struct gaps;

/* An integer of 4 or 8 bytes at a fixed place in a payload. */
struct spot {
	uint32_t off;
	uint8_t size; /* 0 for none */
	bool is_signed;
};

/* What an event type does for one kind. In a type's list, the roles that end come first. */
struct role {
	struct span_kind *kind;
	const struct event_type *type;
	bool ends;
	int tie_idx;                     /* the member of the payload that ties, or -1 */
	int shared_idx[SPAN_MAX_SHARED]; /* likewise */
	struct gaps *gaps;               /* for the pairing; starts as NULL */
	/* For the pairing too. The first two are cleared whenever the kind or the type's roles
	 * change. */
	bool is_judged;
	bool is_plain;
	struct spot tie_spot;
	struct spot shared_spots[SPAN_MAX_SHARED];
	struct role *next;
};

struct span_kinds {
	struct span_kind **items;
	size_t count;
	struct role **roles; /* a list for each of the first types of the catalog */
	size_t type_count;
	const struct catalog *catalog;
	const struct selection *selection;
	struct words waiting_rules; /* for their events to be declared */
	struct map stems;
	struct span_kind **ruled; /* those that --span made */
	size_t ruled_count;
};

/* For a name that may begin or end a span, the length of what precedes its suffix; else 0. */
size_t span_stem_length(const char *name, bool *ends);

/*
 * Finds one kind for each "BEGIN,END[,KEY]" of `rules`, and those that pair by their names and have
 * an event that the selection names. Both may be NULL. Says what is wrong with a rule. It needs
 * span_kinds_fini() either way.
 */
bool span_kinds_init(struct span_kinds *kinds, const struct catalog *catalog,
		     const struct words *rules, const struct selection *selection);

/* Takes in the types that the catalog has gained. False after a message about a rule. */
bool span_kinds_update(struct span_kinds *kinds);

/* Adds a kind that no event has a role in. Takes the name. */
struct span_kind *span_kinds_add(struct span_kinds *kinds, char *name, const char *begin_name,
				 const char *end_name);

/* Settles a doubt about a kind with TIE_ID. If its IDs do not match up, it pairs by thread. */
void span_kind_judge_ids(struct span_kind *kind, bool match_up);

/* By its whole name, by what follows its provider, or by a pattern. */
bool span_kind_is_named(const struct span_kind *kind, const char *typed);

void span_kinds_fini(struct span_kinds *kinds);

#endif
