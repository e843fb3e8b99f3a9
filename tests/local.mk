# `make check` runs the unit tests. `./dev check` runs everything.
TESTS = $(check_PROGRAMS)
UNIT_LIBS = $(CMOCKA_LIBS)

unit-programs: $(check_PROGRAMS)
list-unit-programs:
	@printf '%s\n' $(check_PROGRAMS)
.PHONY: unit-programs list-unit-programs

include tests/unit/core/local.mk
include tests/unit/ring/local.mk
include tests/unit/control/local.mk
include tests/unit/filter/local.mk
include tests/unit/marker/local.mk
include tests/unit/metadata/local.mk
include tests/unit/probe/local.mk
include tests/unit/record/local.mk
