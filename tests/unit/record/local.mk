check_PROGRAMS += tests/unit/record/ticks
tests_unit_record_ticks_CFLAGS = $(AM_CFLAGS)
tests_unit_record_ticks_LDADD = $(UNIT_LIBS)
tests_unit_record_ticks_SOURCES = cli/record/ticks.c tests/unit/record/ticks.c
