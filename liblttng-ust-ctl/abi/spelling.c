#include "liblttng-ust-ctl/abi/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/ctf/names.h"
#include "common/schema/schema.h"

#define NAME_SIZE (LTTNG_UST_MAX_NAME_LENGTH + 1)
#define MAX_STEM (LTTNG_UST_MAX_NAME_LENGTH - (int)(sizeof("_4294967295") - 1))

struct speller {
	struct spelling *spellings; /* those not yet settled hold what the field asks for */
	uint32_t count;
	uint32_t next_suffix;
};

static bool is_underscored(const char *longer, const char *name)
{
	return longer[0] == '_' && !strcmp(longer + 1, name);
}

static bool is_keyword(const char *name)
{
	char printed[NAME_SIZE + 1];

	snprintf(printed, sizeof(printed), "_%s", name);
	return !strpbrk(name, "$.:") && !ctf_is_free_word(printed);
}

/* A name of our own making also gives way to later fields, so that they keep theirs. */
static bool is_usable(const struct speller *speller, uint32_t idx, const char *name, bool is_ours)
{
	for (uint32_t i = 0; i < (is_ours ? speller->count : idx); i++) {
		const struct spelling *other = &speller->spellings[i];

		if (!strcmp(other->name, name) || !strcmp(other->length, name))
			return false;
		if (i < idx ? is_underscored(other->name, name) ||
				      is_underscored(other->length, name)
			    : other->name[0] && is_underscored(name, other->name))
			return false;
	}
	return !is_keyword(name);
}

static void settle(struct speller *speller, uint32_t idx, const char *wanted, bool is_ours,
		   char *result)
{
	char name[NAME_SIZE];

	snprintf(name, sizeof(name), "%.*s", LTTNG_UST_MAX_NAME_LENGTH, wanted);
	for (; !is_usable(speller, idx, name, is_ours); is_ours = true)
		snprintf(name, sizeof(name), "%.*s_%u", MAX_STEM, wanted, speller->next_suffix++);
	memcpy(result, name, strlen(name) + 1);
}

struct spelling *spellings_create(const struct lttng_ust_schema_field *fields, uint32_t count)
{
	struct speller speller = {calloc(count, sizeof(struct spelling)), count, 2};

	if (!speller.spellings)
		return NULL;
	for (uint32_t i = 0; i < count; i++) {
		if (!field_is_hidden(&fields[i]))
			snprintf(speller.spellings[i].name, NAME_SIZE, "%s", fields[i].name);
	}
	for (uint32_t i = 0; i < count; i++) {
		struct spelling *spelling = &speller.spellings[i];
		char length[2 * NAME_SIZE];

		if (field_is_hidden(&fields[i]))
			continue;
		settle(&speller, i, fields[i].name, false, spelling->name);
		if (!field_is_sequence(&fields[i]))
			continue;
		snprintf(length, sizeof(length), SCHEMA_LENGTH_NAME, spelling->name);
		settle(&speller, i, length, true, spelling->length);
	}
	return speller.spellings;
}
