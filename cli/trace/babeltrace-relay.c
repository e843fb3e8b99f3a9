#include "cli/trace/babeltrace-relay.h"

#include <string.h>

#include "cli/base/message.h"
#include "cli/base/words.h"

static const char *text_at(const bt_value *map, const char *key)
{
	const bt_value *value = bt_value_map_borrow_entry_value_const(map, key);

	return value && bt_value_is_string(value) ? bt_value_string_get(value) : "";
}

/* Adds each as /host/HOST/SESSION. */
static bool list_sessions(const bt_component_class_source *class, const char *relay,
			  struct words *paths)
{
	bt_value *parameters = must(bt_value_map_create());
	const bt_value *answer = NULL;
	bt_query_executor *executor;
	bool is_answered;

	bt_value_map_insert_string_entry(parameters, "url", relay);
	executor = must(bt_query_executor_create(
		bt_component_class_source_as_component_class_const(class), "sessions", parameters));
	is_answered = !bt_query_executor_query(executor, &answer);
	bt_current_thread_clear_error();
	for (uint64_t i = 0; is_answered && i < bt_value_array_get_length(answer); i++) {
		const bt_value *session = bt_value_array_borrow_element_by_index_const(answer, i);

		words_add(paths, format("/host/%s/%s", text_at(session, "target-hostname"),
					text_at(session, "session-name")));
	}
	if (is_answered)
		bt_value_put_ref(answer);
	bt_query_executor_put_ref(executor);
	bt_value_put_ref(parameters);
	return is_answered;
}

static void report_choices(const char *address, const char *relay, const struct words *paths,
			   size_t match_count)
{
	char *separator = format("\n  %s", relay), *list = words_join(paths, separator);

	if (paths->count)
		cli_message("%s names %s live session; there %s:%s%s", address,
			    match_count ? "more than one" : "no", paths->count == 1 ? "is" : "are",
			    separator, list);
	else
		cli_message("%s has no live session; make one with `lttng create --live`", relay);
	free(separator);
	free(list);
}

char *relay_find_session(const bt_component_class_source *class, const char *address)
{
	const char *rest = strchrnul(strstr(address, "//") + 2, '/');
	char *relay = must(strndup(address, rest - address)), *url = NULL;
	char *wanted = must(strndup(rest, strlen(rest) - (*rest && strchr(rest, 0)[-1] == '/')));
	struct words paths = {0};
	const bool is_answered = list_sessions(class, relay, &paths);
	const char *match = NULL;
	size_t match_count = 0;

	for (size_t i = 0; i < paths.count; i++) {
		if (!*wanted || !strcmp(wanted, paths.items[i]) ||
		    !strcmp(wanted, strrchr(paths.items[i], '/'))) {
			match = paths.items[i];
			match_count++;
		}
	}
	if (!is_answered)
		cli_message("no lttng-relayd answers at %s; its port for viewers is 5344 unless "
			    "--live-port chose another",
			    relay);
	else if (match_count == 1)
		url = format("%s%s", relay, match);
	else
		report_choices(address, relay, &paths, match_count);
	words_fini(&paths);
	free(wanted);
	free(relay);
	return url;
}
