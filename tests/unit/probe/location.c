/* Locations and lookup methods. */
#include <fcntl.h>
#include <lttng/ust-userspace-probe.h>

#include "tests/unit/unit.h"

#define API(name) lttng_userspace_probe_location_##name
#define PATH "/bin/sh"

TEST(a_function_location_keeps_what_it_was_given)
{
	struct API(lookup_method) *method = API(lookup_method_function_elf_create)();
	struct lttng_userspace_probe_location *location =
		API(function_create)(PATH, "main", method);
	int fd = API(function_get_binary_fd)(location);

	assert_int_equal(API(get_type)(location), 0);
	assert_ptr_equal(API(get_lookup_method)(location), method);
	assert_int_equal(API(lookup_method_get_type)(method), 1);
	assert_string_equal(API(function_get_binary_path)(location), PATH);
	assert_string_equal(API(function_get_function_name)(location), "main");
	assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
	assert_null(API(tracepoint_get_probe_name)(location));
	assert_int_equal(API(tracepoint_get_binary_fd)(location), -1);
	API(destroy)(location);
	assert_int_equal(fcntl(fd, F_GETFD), -1);
}

TEST(an_sdt_location_is_no_function)
{
	struct lttng_userspace_probe_location *location = API(tracepoint_create)(
		PATH, "provider", "name", API(lookup_method_tracepoint_sdt_create)());

	assert_int_equal(API(get_type)(location), 1);
	assert_int_equal(API(lookup_method_get_type)(API(get_lookup_method)(location)), 2);
	assert_string_equal(API(tracepoint_get_binary_path)(location), PATH);
	assert_string_equal(API(tracepoint_get_provider_name)(location), "provider");
	assert_string_equal(API(tracepoint_get_probe_name)(location), "name");
	assert_true(API(tracepoint_get_binary_fd)(location) >= 0);
	assert_null(API(function_get_function_name)(location));
	assert_int_equal(API(function_get_instrumentation_type)(location), -1);
	assert_int_equal(API(function_set_instrumentation_type)(location, 0), -1);
	API(destroy)(location);
}

TEST(an_unknown_instrumentation_type_changes_nothing)
{
	struct lttng_userspace_probe_location *location =
		API(function_create)(PATH, "main", API(lookup_method_function_elf_create)());

	assert_int_equal(API(function_get_instrumentation_type)(location), 0);
	for (int type = 2; type >= 0; type--) {
		assert_int_equal(API(function_set_instrumentation_type)(location, type), 0);
		assert_int_equal(API(function_set_instrumentation_type)(location, -1), -1);
		assert_int_equal(API(function_set_instrumentation_type)(location, 3), -1);
		assert_int_equal(API(function_get_instrumentation_type)(location), type);
	}
	API(destroy)(location);
}

TEST(a_failed_creation_leaves_the_method_with_the_caller)
{
	struct API(lookup_method) *method = API(lookup_method_function_elf_create)();

	assert_null(API(function_create)("/no/such/file", "main", method));
	assert_null(API(function_create)(NULL, "main", method));
	assert_null(API(function_create)(PATH, NULL, method));
	assert_null(API(function_create)(PATH, "main", NULL));
	assert_null(API(tracepoint_create)(PATH, "provider", "name", method));
	assert_null(API(tracepoint_create)(PATH, NULL, "name", method));
	assert_int_equal(API(lookup_method_get_type)(method), 1);
	API(lookup_method_destroy)(method);
}

TEST(null_is_unknown)
{
	assert_int_equal(API(get_type)(NULL), -1);
	assert_int_equal(API(lookup_method_get_type)(NULL), -1);
	assert_null(API(get_lookup_method)(NULL));
	assert_null(API(function_get_binary_path)(NULL));
	assert_int_equal(API(function_get_instrumentation_type)(NULL), -1);
	assert_int_equal(API(function_set_instrumentation_type)(NULL, 0), -1);
	API(destroy)(NULL);
	API(lookup_method_destroy)(NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_function_location_keeps_what_it_was_given),
		cmocka_unit_test(an_sdt_location_is_no_function),
		cmocka_unit_test(an_unknown_instrumentation_type_changes_nothing),
		cmocka_unit_test(a_failed_creation_leaves_the_method_with_the_caller),
		cmocka_unit_test(null_is_unknown),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
