check_PROGRAMS += tests/unit/control/queue
tests_unit_control_queue_LDADD = libcommon.la liblttng-ust-common.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/control/calls
tests_unit_control_calls_LDADD = liblttng-ust-ctl.la liblttng-ust-common.la $(UNIT_LIBS)
