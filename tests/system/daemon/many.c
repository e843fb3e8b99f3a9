/* Registers a provider of as many events as the argument says, and emits each. Two share an enum.
 */
#include <stdio.h>
#include <stdlib.h>

#include <lttng/ust-event.h>

#define MOST 60000

static struct part {
	char name[24], text[24];
	struct lttng_ust_schema_label label;
	struct lttng_ust_schema_enum enumeration;
	struct lttng_ust_schema_field field;
	struct lttng_ust_event event;
} parts[MOST];

static struct lttng_ust_event *events[MOST];

static struct lttng_ust_event *describe(struct part *part, unsigned int n)
{
	snprintf(part->name, sizeof(part->name), "many:e%u", n);
	snprintf(part->text, sizeof(part->text), "e%u", n / 2);
	part->label = (struct lttng_ust_schema_label){part->text, n / 2, n / 2, 0};
	part->enumeration = (struct lttng_ust_schema_enum){part->text, &part->label, 1};
	part->field = (struct lttng_ust_schema_field){.name = "value",
						      .kind = LTTNG_UST_KIND_ENUM,
						      .size = 4,
						      .enumeration = &part->enumeration};
	part->event.schema = (struct lttng_ust_schema_event){
		.name = part->name, .fields = &part->field, .field_count = 1};
	return &part->event;
}

int main(int argc, char **argv)
{
	static struct lttng_ust_provider provider = {sizeof(provider), 0, events, NULL};

	provider.event_count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
	if (provider.event_count > MOST)
		return 2;
	for (unsigned int n = 0; n < provider.event_count; n++)
		events[n] = describe(&parts[n], n);
	if (lttng_ust_provider_register(&provider))
		return 1;
	for (unsigned int n = 0; n < provider.event_count; n++)
		lttng_ust_event_emit(events[n], &(union lttng_ust_value){.u = n / 2});
	return 0;
}
