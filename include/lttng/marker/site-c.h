/* Sites in C, which the linker gathers in a section. */

/* clang-format off */

#ifdef __clang__
#define LTTNG_UST__MARKER_ALLOW_STATIC _Pragma("GCC diagnostic ignored \"-Wstatic-local-in-inline\"")
#else
#define LTTNG_UST__MARKER_ALLOW_STATIC
#endif

/*
 * The section holds the site itself, so --gc-sections keeps it as long as its code. The stated
 * alignment stops the compiler from leaving gaps between sites.
 */
#define LTTNG_UST__MARKER_DEFINE(site, kind, level, names, format) \
	_Pragma("GCC diagnostic push") LTTNG_UST__MARKER_ALLOW_STATIC \
	static struct lttng_ust__marker site \
		__attribute__((__section__("lttng_ust_marker_sites"), __used__, \
			       __aligned__(__alignof__(struct lttng_ust__marker)))) = { \
		names, {0}, 0, format, 0, 0, level, kind}; \
	_Pragma("GCC diagnostic pop") \
	LTTNG_UST__MARKER_CHECK_LEVEL(level)

#define LTTNG_UST__MARKER(level, names, ...) \
	do { \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_site, LTTNG_UST__MARKER_EVENT, level, names, \
					 "" LTTNG_UST__MARKER_FIRST(__VA_ARGS__, 0)) \
		LTTNG_UST__MARKER_CHECK(__VA_ARGS__) \
		if (LTTNG_UST__MARKER_IS_ON(lttng_ust_site)) \
			LTTNG_UST__MARKER_CALL(record, &lttng_ust_site, "" __VA_ARGS__); \
	} while (0)

#define LTTNG_UST__MARKER_ENABLED(names) \
	__extension__({ \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_query, LTTNG_UST__MARKER_QUERY, 0, names, "") \
		LTTNG_UST__MARKER_IS_ON(lttng_ust_query) != 0; \
	})

#define LTTNG_UST__COUNTER_BY_TYPE(value, real, large, other) \
	__extension__ _Generic((value) + 0LL, float: real, double: real, long double: real, \
			       unsigned long long: large, long long: other)
#define LTTNG_UST__COUNTER(names, value) \
	do { \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_site, LTTNG_UST__MARKER_COUNTER, \
					 LTTNG_UST_MARKER_LEVEL, names, \
					 LTTNG_UST__COUNTER_BY_TYPE(value, "value=%g", "value=%llu", \
								    "value=%lld")) \
		if (LTTNG_UST__MARKER_IS_ON(lttng_ust_site)) \
			LTTNG_UST__MARKER_CALL(record, &lttng_ust_site, "", \
				(__typeof__(LTTNG_UST__COUNTER_BY_TYPE(value, 0.0, 0ULL, 0LL)))(value)); \
	} while (0)

/* Not static, since a C99 inline function may call it. */
extern __inline__ __attribute__((__gnu_inline__, __always_inline__)) LTTNG_UST__MARKER_QUIET void
lttng_ust__span_leave(const struct lttng_ust__marker **lttng_ust_end)
{
	if (*lttng_ust_end && LTTNG_UST__MARKER_IS_ON(**lttng_ust_end))
		LTTNG_UST__MARKER_CALL(record, *lttng_ust_end, "");
}

/*
 * GCC would let a goto jump past the variable, and then clean up whatever it holds. No jump may
 * enter the scope of a variable array type, so the typedef turns that into an error, as in Clang.
 */
#define LTTNG_UST__SPAN(scope, begin_names, end_names, ...) \
	LTTNG_UST__SPAN_ALLOW \
	typedef char (*LTTNG_UST__MARKER_JOIN(scope, _cannot_be_jumped_over)) \
		[lttng_ust__markers_here.magic & 1] __attribute__((__unused__)); \
	LTTNG_UST__SPAN_END_ALLOW \
	const struct lttng_ust__marker *scope \
		__attribute__((__cleanup__(lttng_ust__span_leave))) = __extension__({ \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_end, LTTNG_UST__MARKER_EVENT, \
					 LTTNG_UST_MARKER_LEVEL, end_names, "") \
		LTTNG_UST__MARKER(LTTNG_UST_MARKER_LEVEL, begin_names, __VA_ARGS__); \
		(void)sizeof(scope); \
		&lttng_ust_end; \
	})
#define LTTNG_UST__SPAN_ALLOW _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wvla\"")
#define LTTNG_UST__SPAN_END_ALLOW _Pragma("GCC diagnostic pop")

#define LTTNG_UST__SPAN_END(scope, names, ...) \
	do { \
		if (scope) \
			LTTNG_UST__MARKER(LTTNG_UST_MARKER_LEVEL, names, __VA_ARGS__); \
		scope = 0; \
	} while (0)

/* clang-format on */
