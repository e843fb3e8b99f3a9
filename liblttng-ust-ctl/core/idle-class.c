#include "liblttng-ust-ctl/core/idle-class.h"

#include <stdio.h>
#include <string.h>

#define SEPARATOR '\036'

/* With their quotes, these cannot be part of a JSON string. */
#define PREAMBLE "\"type\": \"preamble\""
#define CLOCK_CLASS "\"type\": \"clock-class\""
#define STREAM_CLASS "\"type\": \"data-stream-class\""
#define ID "\"id\": \""

static const char *find(const char *start, const char *end, const char *wanted)
{
	return memmem(start, end - start, wanted, strlen(wanted));
}

void idle_class_prepare(struct idle_class *class, const char *metadata, size_t length)
{
	const char *end = metadata + length, *clock, *id, *id_end;

	if (!length || *metadata != SEPARATOR || !find(metadata, end, PREAMBLE))
		return;
	*class->text = '\0';
	clock = find(metadata, end, CLOCK_CLASS);
	if (!clock || find(metadata, end, STREAM_CLASS))
		return;
	/* A live viewer wants a clock in every stream class. Keys are sorted, so `id` is earlier.
	 */
	id = find(memrchr(metadata, SEPARATOR, clock - metadata), clock, ID);
	id_end = id ? find(id, clock, "\",\n") : NULL;
	if (!id_end)
		return;
	id += strlen(ID);
	if ((size_t)snprintf(class->text, sizeof(class->text),
			     "%c{" STREAM_CLASS ", \"id\": 4294967295, "
			     "\"default-clock-class-id\": \"%.*s\"}\n",
			     SEPARATOR, (int)(id_end - id), id) >= sizeof(class->text))
		*class->text = '\0';
}
