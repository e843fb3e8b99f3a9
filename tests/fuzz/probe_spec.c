/*
 * Lists of probe specifications, and matching what they name.
 *
 * Sources: binary/[a-p]*.c binary/spec.c
 * Libraries: -liberty
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "binary/match.h"
#include "common/base/array.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void use(const struct probe_spec *spec)
{
	struct probe_function functions[] = {{.name = "handle"}, {.name = "_ZN2ns1fEi"}};
	struct probe_sdt_site site = {.provider = "python", .name = "line"};
	struct probe_binary binary = {.functions = functions,
				      .function_count = 2,
				      .sites = &site,
				      .site_count = 1,
				      .soname = "libz.so.1"};
	struct probe_problem problem;
	struct probe_matches matches = {0};
	struct probe_near near = {0};
	struct probe_spec again;
	int error = probe_spec_parse(&again, spec->kind, spec->text, &problem);

	/* A recorder passes the text on, so it must mean the same a second time. */
	assert(!error && strcmp(again.name, spec->name) == 0);
	assert(*spec->name && spec->when && spec->field_count <= PROBE_MAX_FIELDS);
	probe_spec_fini(&again);
	if (probe_matches_find(&matches, spec, "/none/libz.so.1.2", &binary))
		assert(matches.count <= ARRAY_SIZE(functions));
	probe_matches_fini(&matches);
	probe_near_search(&near, spec, "/none/libz.so.1.2", &binary);
	probe_near_explain(&near, spec, &problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct probe_problem problem;
	const char *list = text;
	struct probe_item item;

	while (probe_item_next(&item, &list, &problem)) {
		for (unsigned i = 0; i < item.count; i++)
			use(&item.readings[i]);
		probe_item_fini(&item);
	}
	free(text);
	return 0;
}
