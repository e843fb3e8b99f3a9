check_PROGRAMS += tests/unit/marker/format tests/unit/marker/table
tests_unit_marker_format_LDADD = liblttng-ust-ctl.la libcommon.la liblttng-ust-common.la $(UNIT_LIBS)
tests_unit_marker_table_LDADD = liblttng-ust-ctl.la $(UNIT_LIBS)
