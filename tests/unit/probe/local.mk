check_PROGRAMS += tests/unit/probe/location
tests_unit_probe_location_SOURCES = \
	tests/unit/probe/location.c \
	liblttng-ust-userspace-probe/location.c
tests_unit_probe_location_CFLAGS = $(AM_CFLAGS)
tests_unit_probe_location_LDADD = $(UNIT_LIBS)

if TOOLS
check_PROGRAMS += tests/unit/probe/spec
tests_unit_probe_spec_LDADD = libbinary.la libbase.la $(UNIT_LIBS)

if X86_64
check_PROGRAMS += tests/unit/probe/audit
tests_unit_probe_audit_SOURCES = \
	tests/unit/probe/audit.c \
	liblttng-ust-userspace-probe/arch/x86_64/audit.c
tests_unit_probe_audit_CFLAGS = $(AM_CFLAGS)
tests_unit_probe_audit_LDADD = $(ZYDIS_LIBS) $(UNIT_LIBS)

check_PROGRAMS += tests/unit/probe/operand
tests_unit_probe_operand_SOURCES = \
	tests/unit/probe/operand.c \
	liblttng-ust-userspace-probe/arch/x86_64/operand.c
tests_unit_probe_operand_CFLAGS = $(AM_CFLAGS)
tests_unit_probe_operand_LDADD = libbinary.la libbase.la $(UNIT_LIBS)
endif
endif
