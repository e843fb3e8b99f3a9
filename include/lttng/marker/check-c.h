/*
 * Checking a marker's arguments in C.
 *
 * The compiler's own check only warns. A number given to %s would crash the program, and only once
 * it is traced, so that is an error here. C has no loop at compile time: the first eight
 * conversions are read one by one, into constants. A very long one ends the reading, and
 * numbered arguments are left to the compiler.
 */

/* clang-format off */
#define LTTNG_UST__MARKER_CHECK(...) \
	{ \
		_Pragma("GCC diagnostic push") LTTNG_UST__MARKER_ALLOW_INDEX \
		LTTNG_UST__MARKER_CHECK_STRINGS("" __VA_ARGS__, "", "", "", "", "", "", "", "", "") \
		_Pragma("GCC diagnostic pop") \
		if (0) \
			LTTNG_UST__MARKER_CHECK_PRINTF(__VA_ARGS__); \
	}

/* Some versions of Clang call any index into a literal unsafe. */
#ifdef __has_warning
#if __has_warning("-Wunsafe-buffer-usage")
#define LTTNG_UST__MARKER_ALLOW_INDEX _Pragma("GCC diagnostic ignored \"-Wunsafe-buffer-usage\"")
#endif
#endif
#ifndef LTTNG_UST__MARKER_ALLOW_INDEX
#define LTTNG_UST__MARKER_ALLOW_INDEX
#endif

#if defined(__clang__) ? __clang_major__ < 10 : __GNUC__ < 10
#define LTTNG_UST__MARKER_CHECK_STRINGS(...)
#else
#define LTTNG_UST__MARKER_CHECK_STRINGS(f, a0, a1, a2, a3, a4, a5, a6, a7, ...) \
	__extension__ enum { \
		lttng_ust_numbers = \
			LTTNG_UST__MARKER_NO_POINTER(a0, 0) | LTTNG_UST__MARKER_NO_POINTER(a1, 1) | \
			LTTNG_UST__MARKER_NO_POINTER(a2, 2) | LTTNG_UST__MARKER_NO_POINTER(a3, 3) | \
			LTTNG_UST__MARKER_NO_POINTER(a4, 4) | LTTNG_UST__MARKER_NO_POINTER(a5, 5) | \
			LTTNG_UST__MARKER_NO_POINTER(a6, 6) | LTTNG_UST__MARKER_NO_POINTER(a7, 7), \
		lttng_ust_letter0 = -1, lttng_ust_wrong0 = 0, \
		lttng_ust_left0 = __builtin_strchr(f, '$') ? 0 : lttng_ust_numbers, \
		LTTNG_UST__MARKER_READ(f, 0, 1), LTTNG_UST__MARKER_READ(f, 1, 2), \
		LTTNG_UST__MARKER_READ(f, 2, 3), LTTNG_UST__MARKER_READ(f, 3, 4), \
		LTTNG_UST__MARKER_READ(f, 4, 5), LTTNG_UST__MARKER_READ(f, 5, 6), \
		LTTNG_UST__MARKER_READ(f, 6, 7), LTTNG_UST__MARKER_READ(f, 7, 8) \
	}; \
	LTTNG_UST__MARKER_ASSERT(!lttng_ust_wrong8, "a marker gives %s something that is no pointer");
#endif

#define LTTNG_UST__MARKER_NO_POINTER(argument, place) \
	((__builtin_classify_type(argument) != __builtin_classify_type((void *)0)) << (place))

/* Past its end, a format goes on with all that is searched for. */
#define LTTNG_UST__MARKER_PADDED(f) f "%%%%%%%%%%%%%%%%%%%%**"
#define LTTNG_UST__MARKER_FROM(f, at) &LTTNG_UST__MARKER_PADDED(f)[at]
#define LTTNG_UST__MARKER_HAS(f, at, text) !__builtin_strncmp(LTTNG_UST__MARKER_FROM(f, at), text, 1)
#define LTTNG_UST__MARKER_PAST(f, at, c) \
	(int)(sizeof(LTTNG_UST__MARKER_PADDED(f)) - \
	      __builtin_strlen(__builtin_strchr(LTTNG_UST__MARKER_FROM(f, at), c)))

/* The length of the flags, width and precision. Each compiler can work it out in one way only. */
#ifdef __clang__
#define LTTNG_UST__MARKER_FLAGS(f, at) \
	(LTTNG_UST__MARKER_ENDS(f, at) ? 0 : LTTNG_UST__MARKER_ENDS(f, at + 1) ? 1 : \
	 LTTNG_UST__MARKER_ENDS(f, at + 2) ? 2 : LTTNG_UST__MARKER_ENDS(f, at + 3) ? 3 : \
	 LTTNG_UST__MARKER_ENDS(f, at + 4) ? 4 : 5)
#define LTTNG_UST__MARKER_ENDS(f, at) \
	!__builtin_strchr("0123456789.*$-+ #'", LTTNG_UST__MARKER_PADDED(f)[at])
#else
#define LTTNG_UST__MARKER_FLAGS(f, at) \
	(int)__builtin_strspn(LTTNG_UST__MARKER_FROM(f, at), "0123456789.*$-+ #'")
#endif

/* Reads conversion `n`. Bit 0 of `left` is set if the next argument is no pointer. */
#define LTTNG_UST__MARKER_READ(f, last, n) \
	lttng_ust_start##n = LTTNG_UST__MARKER_PAST(f, lttng_ust_letter##last + 1, '%'), \
	lttng_ust_letter##n = lttng_ust_start##n + LTTNG_UST__MARKER_FLAGS(f, lttng_ust_start##n), \
	lttng_ust_star##n = LTTNG_UST__MARKER_PAST(f, lttng_ust_start##n, '*'), \
	lttng_ust_own##n = lttng_ust_letter##n > lttng_ust_start##n + 4 ? 0 : \
		lttng_ust_left##last >> ((lttng_ust_star##n <= lttng_ust_letter##n) + \
		(LTTNG_UST__MARKER_PAST(f, lttng_ust_star##n, '*') <= lttng_ust_letter##n)), \
	lttng_ust_wrong##n = lttng_ust_wrong##last | \
		(lttng_ust_own##n & LTTNG_UST__MARKER_HAS(f, lttng_ust_letter##n, "s")), \
	lttng_ust_left##n = lttng_ust_own##n >> !(LTTNG_UST__MARKER_HAS(f, lttng_ust_letter##n, "%") | \
						  LTTNG_UST__MARKER_HAS(f, lttng_ust_letter##n, "m"))
/* clang-format on */
