#include "cli/base/moment.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "cli/base/allocate.h"

/* No trace lasts 31 years, and none was recorded in the Epoch's first 11 days. */
#define LEAST_EPOCH_SECONDS NS_PER_S
#define LEAST_EPOCH_NS INT64_C(1000000000000000)

static const struct unit {
	const char *name;
	int64_t ns;
} units[] = {
	{"ns", 1},       {"us", 1000},         {"\xc2\xb5s", 1000},    {"ms", 1000000},
	{"s", NS_PER_S}, {"m", 60 * NS_PER_S}, {"min", 60 * NS_PER_S}, {"h", 3600 * NS_PER_S},
};

/* Reads ".25" as that part of a unit, if it comes next. */
static int64_t read_fraction(const char **text, int64_t unit_ns)
{
	int64_t part_ns = 0;

	if (**text != '.')
		return 0;
	for (++*text; isdigit((unsigned char)**text); ++*text) {
		unit_ns /= 10;
		part_ns += (**text - '0') * unit_ns;
	}
	return part_ns;
}

static bool parse_clock(const char *text, int64_t origin_ns, int64_t *time_ns)
{
	static const char *const patterns[] = {"%F %T", "%FT%T", "%F %R", "%T", "%R"};
	const time_t origin = origin_ns / NS_PER_S;

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		struct tm parts;
		const char *rest;
		int64_t part_ns;
		time_t seconds;
		int month;

		localtime_r(&origin, &parts);
		parts.tm_sec = 0;
		rest = strptime(text, patterns[i], &parts);
		part_ns = rest ? read_fraction(&rest, NS_PER_S) : 0;
		if (!rest || *rest)
			continue;
		parts.tm_isdst = -1;
		month = parts.tm_mon;
		seconds = mktime(&parts);
		/* It takes the 30th of February for a day in March. */
		if (parts.tm_mon != month)
			return false;
		/* A time of day long before the start means the next day. */
		if (patterns[i][1] != 'F' && origin - seconds > 12 * 3600)
			seconds += 24 * 3600;
		return !__builtin_mul_overflow(seconds, NS_PER_S, time_ns) &&
		       !__builtin_add_overflow(*time_ns, part_ns, time_ns);
	}
	return false;
}

static int64_t unit_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (!strcasecmp(name, units[i].name))
			return units[i].ns;
	}
	return 0;
}

bool moment_parse(const char *text, int64_t origin_ns, int64_t *time_ns)
{
	const char *suffix;
	int64_t whole = 0, unit_ns, part_ns;

	if (strchr(text, ':'))
		return parse_clock(text, origin_ns, time_ns);
	text += *text == '+';
	suffix = text + strspn(text, "0123456789. ");
	if (!isdigit((unsigned char)text[*text == '.']))
		return false;
	for (; isdigit((unsigned char)*text); text++) {
		if (__builtin_mul_overflow(whole, 10, &whole) ||
		    __builtin_add_overflow(whole, *text - '0', &whole))
			return false;
	}
	unit_ns = *suffix ? unit_named(suffix) : whole >= LEAST_EPOCH_NS ? 1 : NS_PER_S;
	part_ns = read_fraction(&text, unit_ns);
	if (!unit_ns || text + strspn(text, " ") != suffix ||
	    __builtin_mul_overflow(whole, unit_ns, time_ns) ||
	    __builtin_add_overflow(*time_ns, part_ns, time_ns))
		return false;
	if (unit_ns == 1 ? whole >= LEAST_EPOCH_NS : !*suffix && whole >= LEAST_EPOCH_SECONDS)
		return true;
	return !__builtin_add_overflow(*time_ns, origin_ns, time_ns);
}

bool duration_parse(const char *text, int64_t *duration_ns)
{
	int64_t later_ns;

	/* Only a length moves with the origin. */
	return moment_parse(text, 0, duration_ns) && moment_parse(text, 1, &later_ns) &&
	       later_ns == *duration_ns + 1;
}
