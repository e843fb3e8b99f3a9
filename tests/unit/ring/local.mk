# The ring, built again with its hook points.
check_LTLIBRARIES = tests/unit/ring/librig.la
tests_unit_ring_librig_la_CFLAGS = $(AM_CFLAGS) -DRING_WITH_HOOKS
tests_unit_ring_librig_la_LIBADD = libbase.la liblttng-ust-common.la
tests_unit_ring_librig_la_SOURCES = \
	common/ring/append.c \
	common/ring/crash.c \
	common/ring/fence.c \
	common/ring/file.c \
	common/ring/packet.c \
	common/ring/pin.c \
	common/ring/reader.c \
	common/ring/rseq.c \
	common/ring/seal.c \
	common/ring/write.c \
	common/ring/writer.c \
	tests/unit/ring/rig.c \
	tests/unit/ring/rig.h

check_PROGRAMS += tests/unit/ring/basic
tests_unit_ring_basic_LDADD = tests/unit/ring/librig.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/ring/race
tests_unit_ring_race_LDADD = tests/unit/ring/librig.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/ring/seal
tests_unit_ring_seal_LDADD = tests/unit/ring/librig.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/ring/stress
tests_unit_ring_stress_LDADD = tests/unit/ring/librig.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/ring/consumer
tests_unit_ring_consumer_LDADD = liblttng-ust-ctl.la libwriter.la libctl.la liblttng-ust-common.la \
	$(UNIT_LIBS)
