/* A clock plugin whose oddity is chosen by ODD_CLOCK. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <lttng/ust-clock.h>

static int is(const char *oddity)
{
	const char *chosen = getenv("ODD_CLOCK");

	return chosen && !strcmp(chosen, oddity);
}

static int steps_back, wraps, is_late;

static uint64_t odd_read(void)
{
	static unsigned int calls;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	if (wraps)
		return access("wrapped", F_OK) ? UINT32_MAX : 1;
	return (is_late ? UINT64_MAX / 2000 : 0) + (uint64_t)now.tv_sec * 1000000 +
	       (uint64_t)now.tv_nsec / 1000 - (steps_back && calls++ % 2 ? 1000000 : 0);
}

static uint64_t odd_freq(void)
{
	return is("zero") ? 0 : 1000000;
}

static const char *odd_name(void)
{
	return is("space") ? "my clock" : is("keyword") ? "struct" : "odd";
}

static const char *odd_description(void)
{
	return "a \"quoted\"; \\ description";
}

static int odd_uuid(char *text)
{
	memcpy(text,
	       is("uuid") ? "not \" a uuid, though just as long ..."
			  : "0123abcd-0000-4000-8000-00000000cafe",
	       LTTNG_UST_UUID_STR_LEN - 1);
	text[LTTNG_UST_UUID_STR_LEN - 1] = '\0';
	return 0;
}

static void publish(void)
{
	steps_back = is("backwards");
	wraps = is("wraps");
	is_late = is("late");
	lttng_ust_trace_clock_set_read64_cb(is("read64") ? NULL : odd_read);
	lttng_ust_trace_clock_set_freq_cb(is("freq") ? NULL : odd_freq);
	lttng_ust_trace_clock_set_name_cb(is("name") ? NULL : odd_name);
	lttng_ust_trace_clock_set_description_cb(is("description") ? NULL : odd_description);
	lttng_ust_trace_clock_set_uuid_cb(odd_uuid);
	if (!is("silent"))
		lttng_ust_enable_trace_clock_override();
}

#ifdef FROM_CONSTRUCTOR
static __attribute__((constructor)) void start(void)
#else
void lttng_ust_clock_plugin_init(void)
#endif
{
	publish();
}
