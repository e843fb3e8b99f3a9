/* Markers that leave nothing in the program. Their arguments are still checked, and count as used.
 */

/* clang-format off */
#define LTTNG_UST__MARKER(level, names, ...) \
	do { \
		LTTNG_UST__MARKER_CHECK_LEVEL(level) \
		LTTNG_UST__MARKER_CHECK(__VA_ARGS__) \
	} while (0)

#define LTTNG_UST__MARKER_ENABLED(names) 0

#define LTTNG_UST__COUNTER(names, value) \
	do { \
		if (0) \
			(void)((value) * 1); \
	} while (0)

/* In C it is a declaration, as the real one is, so that others may follow. */
#if defined(__GNUC__) && !defined(__cplusplus)
#define LTTNG_UST__SPAN(scope, begin_names, end_names, ...) \
	const int scope __attribute__((__unused__)) = \
		__extension__({ LTTNG_UST__MARKER(0, begin_names, __VA_ARGS__); 0; })
#else
#define LTTNG_UST__SPAN(scope, begin_names, end_names, ...) \
	LTTNG_UST__MARKER(0, begin_names, __VA_ARGS__)
#endif

#define LTTNG_UST__SPAN_END(scope, names, ...) LTTNG_UST__MARKER(0, names, __VA_ARGS__)
/* clang-format on */
