/*
 * Sites in C++. GCC ignores sections in templates and refuses them in inline functions, so an early
 * constructor for each site puts it on its module's list.
 */

/* In a template, GCC drops a priority that does not depend on it. Clang refuses one that does. */
#ifdef __clang__
#define LTTNG_UST__MARKER_PRIORITY 99
#else
#define LTTNG_UST__MARKER_PRIORITY (99 + 0 * sizeof(Details))
#endif

#define LTTNG_UST__MARKER_INLINE inline __attribute__((__always_inline__)) LTTNG_UST__MARKER_QUIET

extern "C++" {
/* Internal linkage: a unique symbol would keep dlclose() from unmapping the object. */
namespace
{
template <class Details> struct lttng_ust__marker_holder {
	static lttng_ust__marker site;

	static __attribute__((__constructor__(LTTNG_UST__MARKER_PRIORITY), __used__))
	LTTNG_UST__MARKER_QUIET void
	enlist()
	{
		Details::lttng_ust_describe(site);
		site.next = lttng_ust__markers_here.list;
		lttng_ust__markers_here.list = &site;
	}
};

template <class Details> lttng_ust__marker lttng_ust__marker_holder<Details>::site;
} // namespace

namespace lttng_ust__marker_types
{
/* What goes to the tracer for one argument. It lives until the call has returned. */
template <class T, bool = kind_of<T>::letter == 't'> struct passed {
	const T &value;

	LTTNG_UST__MARKER_INLINE explicit passed(const T &from) : value(from)
	{
	}
	LTTNG_UST__MARKER_INLINE const T &get() const
	{
		return value;
	}
};

template <class T> struct passed<T, true> {
	lttng_ust__marker_text text;

	LTTNG_UST__MARKER_INLINE explicit passed(const T &from) : text{from.data(), from.size()}
	{
	}
	LTTNG_UST__MARKER_INLINE const lttng_ust__marker_text *get() const
	{
		return &text;
	}
};

template <class... Arguments>
LTTNG_UST__MARKER_INLINE typename when<!kinds<Arguments...>::has_class>::type
record(const lttng_ust__marker *site, const char *format, Arguments... arguments)
{
	LTTNG_UST__MARKER_CALL(record, site, format, arguments...);
}

template <class... Arguments>
LTTNG_UST__MARKER_INLINE
	typename when<kinds<Arguments...>::has_class && !kinds<Arguments...>::has_other_class>::type
	record(const lttng_ust__marker *site, const char *, const Arguments &...arguments)
{
	const char letters[] = {kind_of<Arguments>::letter..., '\0'};

	LTTNG_UST__MARKER_CALL(record_texts, site, letters, passed<Arguments>(arguments).get()...);
}

/* The check has said what is wrong with these. */
template <class... Arguments>
inline typename when<kinds<Arguments...>::has_other_class>::type
record(const lttng_ust__marker *, const char *, const Arguments &...)
{
}

template <class T> struct counter {
	typedef double type;
	static constexpr char letter = 'g';
};
template <> struct counter<long long> {
	typedef long long type;
	static constexpr char letter = 'd';
};
template <> struct counter<unsigned long long> {
	typedef unsigned long long type;
	static constexpr char letter = 'u';
};

struct span {
	const lttng_ust__marker *end;

	LTTNG_UST__MARKER_INLINE span() : end(nullptr)
	{
	}
	span(const span &) = delete;
	LTTNG_UST__MARKER_INLINE ~span()
	{
		if (end && LTTNG_UST__MARKER_IS_ON(*end))
			LTTNG_UST__MARKER_CALL(record, end, "");
	}
};
} // namespace lttng_ust__marker_types
}

/* clang-format off */

#define LTTNG_UST__MARKER_SITE(details) ::lttng_ust__marker_holder<details>::site

#define LTTNG_UST__MARKER_DEFINE(details, its_kind, its_level, its_names, its_format) \
	struct details { \
		static LTTNG_UST__MARKER_QUIET void lttng_ust_describe(::lttng_ust__marker &lttng_ust_site) \
		{ \
			lttng_ust_site.names = its_names; \
			lttng_ust_site.format = its_format; \
			lttng_ust_site.level = static_cast<int>(its_level); \
			lttng_ust_site.kind = its_kind; \
		} \
	}; \
	LTTNG_UST__MARKER_CHECK_LEVEL(its_level) \
	(void)&::lttng_ust__marker_holder<details>::enlist;

#define LTTNG_UST__MARKER(level, names, ...) \
	do { \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_details, LTTNG_UST__MARKER_EVENT, level, names, \
					 "" LTTNG_UST__MARKER_FIRST(__VA_ARGS__, 0)) \
		LTTNG_UST__MARKER_CHECK(__VA_ARGS__) \
		if (LTTNG_UST__MARKER_IS_ON(LTTNG_UST__MARKER_SITE(lttng_ust_details))) \
			::lttng_ust__marker_types::record(&LTTNG_UST__MARKER_SITE(lttng_ust_details), \
							"" __VA_ARGS__); \
	} while (0)

#define LTTNG_UST__MARKER_ENABLED(names) \
	([]() __attribute__((__always_inline__)) LTTNG_UST__MARKER_QUIET -> bool { \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_query, LTTNG_UST__MARKER_QUERY, 0, names, "") \
		return LTTNG_UST__MARKER_IS_ON(LTTNG_UST__MARKER_SITE(lttng_ust_query)) != 0; \
	}())

#define LTTNG_UST__COUNTER(names, value) \
	do { \
		typedef ::lttng_ust__marker_types::counter<decltype((value) + 0LL)> lttng_ust_counted; \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_details, LTTNG_UST__MARKER_COUNTER, \
					 LTTNG_UST_MARKER_LEVEL, names, \
					 lttng_ust_counted::letter == 'g'   ? "value=%g" \
					 : lttng_ust_counted::letter == 'u' ? "value=%llu" : "value=%lld") \
		if (LTTNG_UST__MARKER_IS_ON(LTTNG_UST__MARKER_SITE(lttng_ust_details))) \
			::lttng_ust__marker_types::record(&LTTNG_UST__MARKER_SITE(lttng_ust_details), "", \
				static_cast<typename lttng_ust_counted::type>((value) + 0LL)); \
	} while (0)

#define LTTNG_UST__SPAN(scope, begin_names, end_names, ...) \
	::lttng_ust__marker_types::span scope; \
	do { \
		LTTNG_UST__MARKER_DEFINE(lttng_ust_end, LTTNG_UST__MARKER_EVENT, \
					 LTTNG_UST_MARKER_LEVEL, end_names, "") \
		LTTNG_UST__MARKER(LTTNG_UST_MARKER_LEVEL, begin_names, __VA_ARGS__); \
		scope.end = &LTTNG_UST__MARKER_SITE(lttng_ust_end); \
	} while (0)

#define LTTNG_UST__SPAN_END(scope, names, ...) \
	do { \
		if (scope.end) \
			LTTNG_UST__MARKER(LTTNG_UST_MARKER_LEVEL, names, __VA_ARGS__); \
		scope.end = nullptr; \
	} while (0)

/* clang-format on */
