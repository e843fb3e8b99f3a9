#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lttng/ust-ctl-marker.h>

#include "common/base/compiler.h"
#include "common/marker/uri.h"
#include "tests/unit/unit.h"

static struct lttng_ust_ctl_marker_format *parse(const char *text)
{
	struct lttng_ust_ctl_marker_format *format = NULL;
	const char *reason;

	assert_int_equal(lttng_ust_ctl_marker_format_parse(text, &format, &reason), 0);
	return format;
}

TEST(the_format_decides_names_and_types)
{
	static const char *const cases[][2] = {
		{"fd %d peer %s took %f ms", "fd:s4 peer:t0 took:f8 "},
		{"a=%hhu, b: %hd c = %llx", "a:u1 b:s2 c:x8 "},
		{"%d %u, %c", "arg1:s4 arg2:u4 arg3:u1 "},
		{"x %d x %d x_2 %d x %d", "x:s4 x_2:s4 x_2_2:s4 x_3:s4 "},
		{"at 0x%x path=\"%s\" max0x%d", "at:x4 path:t0 max0x:s4 "},
		{"name %*.*s 9lives %d", "name_width:s4 name_precision:s4 name:t0 arg4:s4 "},
		{"100%% %m, open: %m", "errno:s4 open:s4 "},
		{"%2$ls %1$jd", "arg2:t0 arg1:s8 "},
		{"", ""},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct lttng_ust_ctl_marker_format *format = parse(cases[i][0]);
		char found[200] = "", *end = found;
		uint32_t count;
		const struct lttng_ust_schema_field *field =
			lttng_ust_ctl_marker_format_fields(format, &count);

		for (; count--; field++)
			end += sprintf(end, "%s:%c%d ", field->name,
				       field->kind == LTTNG_UST_KIND_INTEGER ? "usx"[field->flags]
									     : " ft"[field->kind],
				       field -> size);
		assert_string_equal(found, cases[i][1]);
		lttng_ust_ctl_marker_format_destroy(format);
	}
}

static void assert_refused(const char *text, const char *cause)
{
	struct lttng_ust_ctl_marker_format *format;
	const char *reason;

	assert_int_equal(lttng_ust_ctl_marker_format_parse(text, &format, &reason), -EINVAL);
	assert_non_null(strstr(reason, cause));
}

TEST(a_refusal_gives_its_reason)
{
	static const char *const cases[][2] = {
		{"%n", "%n"},          {"%hhn", "%n"},        {"%", "ends inside"},
		{"%-5.3l", "ends"},    {"%y", "not define"},  {"%hs", "not define"},
		{"%zf", "not define"}, {"%5%", "not define"}, {"%1$d %d", "mixes"},
		{"%1$*d", "mixes"},    {"%2$d", "skips"},     {"%1$d %1$s", "two types"},
		{"%0$d", "1 to 64"},   {"%65$d", "1 to 64"},  {"%.2147483648d", "fit an int"},
	};
	char text[4098] = "";

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(cases[i][0], cases[i][1]);
	for (size_t i = 0; i < 257; i++)
		sprintf(text + 2 * i, "%%d");
	assert_refused(text, "256 fields");
	memset(text, 'a', 4097);
	assert_refused(text, "4096 bytes");
}

TEST(a_uri_carries_any_bytes_unquoted)
{
	char text[256] = "", *uri, *back;

	for (int i = 0; i < 255; i++)
		text[i] = (char)(i + 1);
	uri = marker_uri_encode(text);
	for (const char *c = uri; *c; c++)
		assert_true(*c > ' ' && *c <= '~' && *c != '"' && *c != '\\');
	assert_int_equal(marker_uri_decode(uri, &back), 0);
	assert_string_equal(back, text);
	free(back);
	free(uri);
	assert_int_equal(marker_uri_decode("http://example.com/", &back), -ENOENT);
	assert_int_equal(marker_uri_decode("printf:%2", &back), -EINVAL);
	assert_int_equal(marker_uri_decode("printf:%00", &back), -EINVAL);
}

TEST(a_short_buffer_gets_a_prefix_and_the_whole_length)
{
	static const char whole[] = "a   -12|0x1f|hi  |2.50%";
	const union lttng_ust_value values[] = {
		{.s = -12}, {.u = 31}, {.string = "hi"}, {.d = 2.5}};
	struct lttng_ust_ctl_marker_format *format = parse("a %5d|%#x|%-4s|%.2f%%");

	for (size_t size = 0; size <= sizeof(whole); size++) {
		char *buffer = size ? malloc(size) : NULL;

		assert_int_equal(lttng_ust_ctl_marker_format_apply(format, values, buffer, size),
				 strlen(whole));
		if (size) {
			assert_int_equal(strlen(buffer), size - 1);
			assert_memory_equal(buffer, whole, size - 1);
		}
		free(buffer);
	}
	lttng_ust_ctl_marker_format_destroy(format);
}

TEST(any_machine_reads_any_machines_long_double)
{
	static const unsigned char x87[10] = {[7] = 0xa0, 0x00, 0xc0};
	static const unsigned char binary128[16] = {[13] = 0x40, 0x00, 0xc0};
	static const double binary64 = -2.5;
	const union lttng_ust_value values[] = {{.elements = {x87, 10}},
						{.elements = {binary128, 16}},
						{.elements = {&binary64, 8}}};
	struct lttng_ust_ctl_marker_format *format = parse("%Lg %Lg %Lg");
	char buffer[32];

	lttng_ust_ctl_marker_format_apply(format, values, buffer, sizeof(buffer));
	assert_string_equal(buffer, "-2.5 -2.5 -2.5");
	lttng_ust_ctl_marker_format_destroy(format);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_format_decides_names_and_types),
		cmocka_unit_test(a_refusal_gives_its_reason),
		cmocka_unit_test(a_uri_carries_any_bytes_unquoted),
		cmocka_unit_test(a_short_buffer_gets_a_prefix_and_the_whole_length),
		cmocka_unit_test(any_machine_reads_any_machines_long_double),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
