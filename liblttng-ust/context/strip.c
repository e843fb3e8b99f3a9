#include "liblttng-ust/context/strip.h"

#include <string.h>

#include "liblttng-ust/context/thread.h"

#define MEMBER(name) \
	{ \
		offsetof(struct thread_identity, name), \
			sizeof(((struct thread_identity *)0)->name) \
	}

static const struct strip_part members[] = {
	[CONTEXT_VPID] = MEMBER(vpid),
	[CONTEXT_VTID] = MEMBER(vtid),
	[CONTEXT_PTHREAD_ID] = MEMBER(pthread_id),
	[CONTEXT_PROCNAME] = MEMBER(procname),
};

/* The shortest sequence that contains every order of the members. They take 242 bytes. */
static const char order[] = "012301203120132010231021302103210";

_Static_assert(ARRAY_SIZE(members) == 4 && CONTEXT_VPID == 0 && CONTEXT_VTID == 1 &&
		       CONTEXT_PTHREAD_ID == 2,
	       "`order` names them by these numbers");

void strip_fill(unsigned char strip[STRIP_SIZE], const struct thread_identity *identity)
{
	for (const char *digit = order; *digit; digit++) {
		const struct strip_part member = members[*digit - '0'];

		/* Not memcpy(), which sanitizers and probes intercept. */
		for (size_t i = 0; i < member.size; i++)
			*(volatile unsigned char *)strip++ =
				((const unsigned char *)identity)[member.off + i];
	}
}

static size_t size_of(const char *digits, size_t count)
{
	size_t size = 0;

	while (count--)
		size += members[digits[count] - '0'].size;
	return size;
}

bool strip_find(const enum context_id *ids, size_t count, struct strip_part *part)
{
	char wanted[ARRAY_SIZE(members) + 1] = "";
	const char *found;

	for (size_t i = 0; i < count; i++)
		wanted[i] = (char)('0' + ids[i]);
	found = strstr(order, wanted);
	if (found)
		*part = (struct strip_part){size_of(order, found - order), size_of(found, count)};
	return found;
}
