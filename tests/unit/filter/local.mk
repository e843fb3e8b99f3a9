check_PROGRAMS += \
	tests/unit/filter/test_compile \
	tests/unit/filter/test_link \
	tests/unit/filter/test_payload \
	tests/unit/filter/test_reference

# Tests link this in place of the tracer: fixture.c stands in for its stage and its contexts.
check_LIBRARIES = tests/unit/filter/libfixture.a
tests_unit_filter_libfixture_a_CFLAGS = $(AM_CFLAGS)
tests_unit_filter_libfixture_a_SOURCES = \
	liblttng-ust/filter/capture.c \
	liblttng-ust/filter/link.c \
	liblttng-ust/filter/run.c \
	liblttng-ust/filter/source.c \
	liblttng-ust/emit/reshape.c \
	tests/unit/filter/fixture.c \
	tests/unit/filter/fixture.h

FILTER_UNIT_LIBS = tests/unit/filter/libfixture.a libctl.la liblttng-ust-common.la
tests_unit_filter_test_compile_LDADD = $(FILTER_UNIT_LIBS) $(UNIT_LIBS)
tests_unit_filter_test_link_LDADD = $(FILTER_UNIT_LIBS) $(UNIT_LIBS)
tests_unit_filter_test_payload_LDADD = $(FILTER_UNIT_LIBS) $(UNIT_LIBS)
tests_unit_filter_test_reference_LDADD = $(FILTER_UNIT_LIBS) $(UNIT_LIBS)
tests_unit_filter_test_reference_SOURCES = \
	tests/unit/filter/sample.c \
	tests/unit/filter/sample.h \
	tests/unit/filter/test_reference.c
