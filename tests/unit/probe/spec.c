/* Probe specifications, and the names that they match. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "binary/match.h"
#include "tests/unit/unit.h"

static struct probe_problem problem;

static struct probe_spec parse(enum probe_kind kind, const char *text)
{
	struct probe_spec spec;

	if (probe_spec_parse(&spec, kind, text, &problem))
		fail_msg("%s", problem.text);
	return spec;
}

TEST(names_split_at_single_colons)
{
	static const struct {
		enum probe_kind kind;
		const char *text, *binary, *provider, *name;
	} cases[] = {
		{PROBE_FUNCTION, "f", "", "", "f"},
		{PROBE_FUNCTION, " libc.so.6 : get* @both", "libc.so.6", "", "get*"},
		{PROBE_FUNCTION, "ns::C::m(int x)", "", "", "ns::C::m"},
		{PROBE_FUNCTION, "./a:ns::operator()->int", "./a", "", "ns::operator()"},
		{PROBE_FUNCTION, "C::operator->@return", "", "", "C::operator->"},
		{PROBE_FUNCTION, "C::operator<<(ptr)", "", "", "C::operator<<"},
		{PROBE_FUNCTION, "f<void (*)(int), 2>()", "", "", "f<void (*)(int), 2>"},
		{PROBE_FUNCTION, "(anonymous namespace)::f", "", "", "(anonymous namespace)::f"},
		{PROBE_FUNCTION, "/o/x@1 (2)/a.so:f", "/o/x@1 (2)/a.so", "", "f"},
		{PROBE_SDT, "python:gc__start", "", "python", "gc__start"},
		{PROBE_SDT, "/bin/p:*:line(str file)", "/bin/p", "*", "line"},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct probe_spec spec = parse(cases[i].kind, cases[i].text);

		assert_string_equal(spec.binary ? spec.binary : "", cases[i].binary);
		assert_string_equal(spec.provider ? spec.provider : "", cases[i].provider);
		assert_string_equal(spec.name, cases[i].name);
		probe_spec_fini(&spec);
	}
}

TEST(fields_have_types_and_default_names)
{
	struct probe_spec spec = parse(PROBE_FUNCTION, "f( u16 port,str ) -> double");

	assert_int_equal(spec.field_count, 2);
	assert_string_equal(spec.fields[0].name, "port");
	assert_int_equal(spec.fields[0].type.size, 2);
	assert_string_equal(spec.fields[1].name, "arg2");
	assert_int_equal(spec.result.type.class, PROBE_REAL);
	assert_int_equal(spec.when, PROBE_AT_ENTRY | PROBE_AT_RETURN);
	probe_spec_fini(&spec);
}

TEST(mistakes_are_located)
{
	static const struct {
		enum probe_kind kind;
		const char *text, *message;
	} cases[] = {
		{PROBE_FUNCTION, "", "column 1: expected a name"},
		{PROBE_FUNCTION, "a:", "column 3: expected a name"},
		{PROBE_FUNCTION, "a:b:c", "column 4: expected [BINARY:]FUNCTION"},
		{PROBE_FUNCTION, "f(integer x)", "column 3: expected a type"},
		{PROBE_FUNCTION, "f(int 2x)", "column 7: expected an identifier"},
		{PROBE_FUNCTION, "f(int x, ptr x)", "column 14: two arguments"},
		{PROBE_FUNCTION, "f(int x", "column 8: expected ',' or ')'"},
		{PROBE_FUNCTION, "f(order->)", "column 10: expected the name of"},
		{PROBE_FUNCTION, "f(str s[n])", "a length must name an integer"},
		{PROBE_FUNCTION, "f(char *s)", "column 3: expected a type"},
		{PROBE_FUNCTION, "0x1139", "an address needs its file"},
		{PROBE_FUNCTION, "a:0x11g", "expected an address"},
		{PROBE_FUNCTION, "f->", "column 4: expected a type"},
		{PROBE_FUNCTION, "f@exit", "column 3: expected entry"},
		{PROBE_FUNCTION, "f\033[2J", "'f?[2J', column 2"},
		{PROBE_FUNCTION, "f(u8,u8,u8,u8,u8,u8,u8,u8,u8,u8,u8,u8,u8,u8,u8,u8,u8)",
		 "at most 16"},
		{PROBE_SDT, "name", "expected [BINARY:]PROVIDER:NAME"},
		{PROBE_SDT, "a:b@both", "column 4: expected the end"},
	};
	struct probe_spec spec;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(probe_spec_parse(&spec, cases[i].kind, cases[i].text, &problem),
				 -EINVAL);
		if (!strstr(problem.text, cases[i].message))
			fail_msg("%s", problem.text);
	}
}

TEST(a_list_goes_on_after_a_bad_item)
{
	static const int readings[] = {1, 2, 1, -EINVAL, 1, 1, 0};
	const char *list = "f; a:b\n\nx:y:z;g(;sdt=a:b;probe=a:b;";
	struct probe_item item;

	for (size_t i = 0; i < ARRAY_SIZE(readings); i++) {
		int result = probe_item_next(&item, &list, &problem);

		assert_int_equal(result > 0 ? (int)item.count : result, readings[i]);
		probe_item_fini(&item);
	}
}

TEST(a_library_answers_to_its_short_names)
{
	static const char *const texts[] = {"libz:f",   "libz.so:f", "libz.so.1:f", "lib?.so*:f",
					    "soname:f", "lib:f",     "libz.s:f",    "libz.so.2:f"};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		struct probe_spec spec = parse(PROBE_FUNCTION, texts[i]);

		assert_int_equal(probe_matches_object(&spec, "/none/libz.so.1.2", "soname"), i < 5);
		probe_spec_fini(&spec);
	}
}

static void assert_matches_as(const struct probe_spec *spec, const struct probe_binary *binary,
			      const char *name)
{
	struct probe_matches found = {0};

	assert_true(probe_matches_find(&found, spec, "a", binary));
	assert_string_equal(found.count ? found.items[0].name : "", name);
	probe_matches_fini(&found);
}

TEST(functions_match_by_either_name)
{
	static const char *const cases[][3] = {
		{"ns::f", "_ZN2ns1fEi", "ns::f"},
		{"ns::*", "_ZN2ns1fB5cxx11Ev", "ns::f"},
		{"_ZN2ns*", "_ZN2ns1fEi", "_ZN2ns1fEi"},
		{"ns::f", "_ZN2ns1fEi.isra.0", "ns::f"},
		{"ns::f(int n)", "_ZN2ns1fEi.isra.0", ""},
		{"ns::*", "_ZN2ns1fEi.isra.0", "ns::f.isra.0"},
		{"f", "f.part.0.constprop.0", ""},
		{"f(int n)", "f.lto_priv.0", "f"},
		{"ns::max", "_ZN2ns3maxIiEET_S1_", "ns::max<int>"},
		{"ns::max< int >", "_ZN2ns3maxIiEET_S1_", "ns::max<int>"},
		{"ns::max<long>", "_ZN2ns3maxIiEET_S1_", ""},
		{"C::operator<", "_ZN1CltIiEEbT_", "C::operator< <int>"},
		{"shop::total", "_ZN4shop5total17h0123456789abcdefE.llvm.12", "shop::total"},
		{"shop::total::h0123456789abcdef", "_ZN4shop5total17h0123456789abcdefE",
		 "shop::total::h0123456789abcdef"},
		{"shop::total", "_RINvCs1_4shop5totalmEB2_", "shop::total::<u32>"},
		{"shop::Item::price", "_RNvMCs1_4shopNtB2_4Item5price", "shop::Item::price"},
		{"shop::Item::fmt",
		 "_ZN49_$LT$shop..Item$u20$as$u20$core..fmt..Display$GT$3fmt17h0123456789abcdefE",
		 "<shop::Item as core::fmt::Display>::fmt"},
		{"<shop::Item as core::fmt::Debug>::fmt",
		 "_ZN49_$LT$shop..Item$u20$as$u20$core..fmt..Display$GT$3fmt17h0123456789abcdefE",
		 ""},
		{"a::Item::go", "_ZN1b25_$LT$impl$u20$a..Item$GT$2go17h0123456789abcdefE",
		 "b::<impl a::Item>::go"},
		{"work*", "_ZN12_GLOBAL__N_16workerEv", "(anonymous namespace)::worker"},
		{"_ZN2ns*", "_ZN2ns1fEi", "_ZN2ns1fEi"},
		{"f*", "_ZN2ns1fEi", ""},
		{"*Ei", "_ZN2ns1fEi", ""},
		{"C::operator[]", "_ZN1CixEi", "C::operator[]"},
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct probe_spec spec = parse(PROBE_FUNCTION, cases[i][0]);
		struct probe_binary *binary = calloc(1, sizeof(*binary));

		binary->functions = malloc(sizeof(*binary->functions));
		binary->functions[binary->function_count++] =
			(struct probe_function){.name = cases[i][1]};
		assert_matches_as(&spec, binary, cases[i][2]);
		probe_binary_index(binary);
		assert_matches_as(&spec, binary, cases[i][2]);
		probe_binary_close(binary);
		probe_spec_fini(&spec);
	}
}

TEST(near_matches_come_best_first)
{
	struct probe_function functions[] = {{.name = "handle_request_slowly"},
					     {.name = "unrelated"},
					     {.name = "handel"},
					     {.name = "handles"}};
	struct probe_binary binary = {.functions = functions, .function_count = 4};
	struct probe_spec spec = parse(PROBE_FUNCTION, "handle");
	struct probe_near near = {0};

	probe_near_search(&near, &spec, "a", &binary);
	probe_near_search(&near, &spec, "b", &binary);
	probe_near_explain(&near, &spec, &problem);
	assert_string_equal(strrchr(problem.text, ':'), ": handel, handles, handle_request_slowly");
	probe_spec_fini(&spec);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_split_at_single_colons),
		cmocka_unit_test(fields_have_types_and_default_names),
		cmocka_unit_test(mistakes_are_located),
		cmocka_unit_test(a_list_goes_on_after_a_bad_item),
		cmocka_unit_test(a_library_answers_to_its_short_names),
		cmocka_unit_test(functions_match_by_either_name),
		cmocka_unit_test(near_matches_come_best_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
