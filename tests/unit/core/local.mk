check_PROGRAMS += tests/unit/core/schema tests/unit/core/rcu
tests_unit_core_schema_LDADD = libcommon.la $(UNIT_LIBS)
tests_unit_core_rcu_LDADD = liblttng-ust-common.la $(UNIT_LIBS)
