check_PROGRAMS += tests/unit/core/schema tests/unit/core/rcu tests/unit/core/walk
tests_unit_core_schema_LDADD = libcommon.la liblttng-ust-common.la $(UNIT_LIBS)
tests_unit_core_rcu_LDADD = liblttng-ust-common.la $(UNIT_LIBS)
tests_unit_core_walk_LDADD = libreader.la  libcommon.la $(UNIT_LIBS)
