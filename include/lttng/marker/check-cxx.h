/*
 * Checking a marker's arguments in C++.
 *
 * The compiler's own check only warns, and cannot know that %s takes a std::string. So the format
 * is also read here, at compile time, against a letter for the kind of each argument.
 */
extern "C++" {
namespace lttng_ust__marker_types
{
template <bool> struct when {
};
template <> struct when<true> {
	typedef void type;
};

template <class T> const T &value_of();

/* Text is whatever is built like std::string, so that no header of the library is needed. */
template <class T, class = typename T::traits_type, class = decltype(value_of<T>().size()),
	  class = decltype(static_cast<const char *>(value_of<T>().data()))>
char (&class_kind(int))['t'];
template <class T> char (&class_kind(long))['x'];

template <class T> struct kind {
	static constexpr char letter =
		__is_class(T) || __is_union(T) ? char(sizeof(class_kind<T>(0))) : 'i';
};
template <class T> struct kind<const T> : kind<T> {
};
template <class T> struct kind<volatile T> : kind<T> {
};
template <class T> struct kind<const volatile T> : kind<T> {
};
template <char Letter> struct kind_is {
	static constexpr char letter = Letter;
};
template <class T> struct kind<T *> : kind_is<__is_class(T) || __is_union(T) ? 'o' : 'p'> {
};
template <> struct kind<decltype(nullptr)> : kind_is<'p'> {
};
template <> struct kind<float> : kind_is<'f'> {
};
template <> struct kind<double> : kind_is<'f'> {
};
template <> struct kind<long double> : kind_is<'L'> {
};

/* Arrays and functions count as pointers. */
template <class T> kind<T *> decayed(T *);
template <class T>
decltype(decayed(value_of<T>())) kind_for(typename when<!__is_class(T) && !__is_union(T)>::type *);
template <class T> kind<T> kind_for(...);
template <class T> struct kind_of : decltype(kind_for<T>(nullptr)) {
};

/* The first `c` from `from` up to `end`, or `end`. Halving keeps the recursion shallow. */
constexpr int find(const char *text, char c, int from, int end);
constexpr int find_after(int found, const char *text, char c, int middle, int end)
{
	return found < middle ? found : find(text, c, middle, end);
}
constexpr int find(const char *text, char c, int from, int end)
{
	return end - from > 1 ? find_after(find(text, c, from, (from + end) / 2), text, c,
					   (from + end) / 2, end)
	       : from < end && text[from] == c ? from
					       : end;
}

constexpr bool is_in(char c, const char *set)
{
	return *set && (*set == c || is_in(c, set + 1));
}

/* Where the conversion that goes on at `at` has its letter. */
constexpr int letter_at(const char *text, int at)
{
	return text[at] == 'w' && text[at + 1] == 'f'            ? letter_at(text, at + 2)
	       : is_in(text[at], "0123456789.*$-+ #'IhlLqjzZtw") ? letter_at(text, at + 1)
								 : at;
}

constexpr int stars(const char *text, int from, int end)
{
	return from < end ? (text[from] == '*') + stars(text, from + 1, end) : 0;
}

/* The argument that "2$" names, or else `next`. */
constexpr int numbered(const char *text, int at, int number, int next)
{
	return text[at] == '$' && number ? number - 1
	       : text[at] >= '0' && text[at] <= '9' && number < 1000
		       ? numbered(text, at + 1, 10 * number + text[at] - '0', next)
		       : next;
}

constexpr bool suits(char kind, char letter, char length)
{
	return letter == 's'               ? kind == 'p' || (kind == 't' && length != 'l')
	       : letter == 'S'             ? kind == 'p'
	       : letter == 'p'             ? kind == 'p' || kind == 'o'
	       : is_in(letter, "aAeEfFgG") ? kind == (length == 'L' ? 'L' : 'f')
					   : kind == 'i';
}

/* A format, and its arguments' kinds. Only %s is checked where the compiler checks the rest. */
struct call {
	const char *format;
	int length;
	const char *kinds;
	int count;
	bool checks_all;
};

constexpr bool fits_from(const call &c, int at, int next, int budget);

constexpr bool fits_conversion(const call &c, int start, int letter, int own, int budget)
{
	return is_in(c.format[letter], "%m") ? fits_from(c, letter + 1, own, budget)
					     : (!(c.checks_all || is_in(c.format[letter], "sS")) ||
						(numbered(c.format, start, 0, own) < c.count &&
						 suits(c.kinds[numbered(c.format, start, 0, own)],
						       c.format[letter], c.format[letter - 1]))) &&
						       fits_from(c, letter + 1, own + 1, budget);
}

constexpr bool fits_percent(const call &c, int start, int next, int budget)
{
	return start >= c.length ||
	       fits_conversion(c, start, letter_at(c.format, start),
			       next + stars(c.format, start, letter_at(c.format, start)), budget);
}

/* Compilers limit the depth, so only the first conversions are read. */
constexpr bool fits_from(const call &c, int at, int next, int budget)
{
	return !budget || fits_percent(c, find(c.format, '%', at, c.length) + 1, next, budget - 1);
}

template <char... Letters> struct letters {
	static constexpr char text[] = {Letters..., '\0'};
	static constexpr int count = sizeof...(Letters);
	static constexpr bool has_other_class = find(text, 'x', 0, count) < count;
	static constexpr bool has_class = has_other_class || find(text, 't', 0, count) < count;
};
template <class... Arguments> struct kinds : letters<kind_of<Arguments>::letter...> {
};

template <class Format, class Kinds> struct checked {
	static_assert(!Kinds::has_other_class,
		      "a marker takes no class but std::string and std::string_view");
	static_assert(
		Kinds::has_other_class ||
			fits_from(call{Format::lttng_ust_format(), Format::lttng_ust_length,
				       Kinds::text, Kinds::count, Kinds::has_class},
				  0, 0, 100),
		"a marker's arguments do not fit its format: %s takes a pointer to characters, "
		"a std::string or a std::string_view, and no other conversion takes a class");
};

/* Scalars go by value, since a reference would need a constant to be defined somewhere. */
template <class Format, class... Arguments>
inline typename when<!kinds<Arguments...>::has_class>::type check_call(const char *, Arguments...)
{
	(void)sizeof(checked<Format, kinds<Arguments...>>);
}

template <class Format, class... Arguments>
inline typename when<kinds<Arguments...>::has_class>::type check_call(const char *,
								      const Arguments &...)
{
	(void)sizeof(checked<Format, kinds<Arguments...>>);
}
} // namespace lttng_ust__marker_types

/* Chosen where there is a class, which the compiler's check would refuse. */
template <class... Arguments>
typename lttng_ust__marker_types::when<
	lttng_ust__marker_types::kinds<Arguments...>::has_class>::type
lttng_ust__marker_check(const char *, const Arguments &...)
{
}
}

/* clang-format off */
#define LTTNG_UST__MARKER_CHECK(...) \
	{ \
		struct lttng_ust_checked { \
			enum { lttng_ust_length = sizeof("" LTTNG_UST__MARKER_FIRST(__VA_ARGS__, 0)) - 1 }; \
			static constexpr const char *lttng_ust_format() \
			{ \
				return "" LTTNG_UST__MARKER_FIRST(__VA_ARGS__, 0); \
			} \
		}; \
		if (0) { \
			::lttng_ust__marker_types::check_call<lttng_ust_checked>("" __VA_ARGS__); \
			LTTNG_UST__MARKER_CHECK_PRINTF(__VA_ARGS__); \
		} \
	}
/* clang-format on */
