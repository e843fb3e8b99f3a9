# The ring, built again with its hook points.
check_LTLIBRARIES = tests/unit/ring/librig.la
tests_unit_ring_librig_la_CFLAGS = $(AM_CFLAGS) -DRING_WITH_HOOKS
tests_unit_ring_librig_la_SOURCES = \
	common/ring/crash.c \
	common/ring/file.c \
	common/ring/futex.c \
	common/ring/packet.c \
	common/ring/pin.c \
	common/ring/reader.c \
	common/ring/rseq.c \
	common/ring/write.c \
	common/ring/writer.c \
	tests/unit/ring/rig.c \
	tests/unit/ring/rig.h

check_PROGRAMS += tests/unit/ring/basic
tests_unit_ring_basic_LDADD = tests/unit/ring/librig.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/ring/race
tests_unit_ring_race_LDADD = tests/unit/ring/librig.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/ring/stress
tests_unit_ring_stress_LDADD = tests/unit/ring/librig.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/ring/consumer
tests_unit_ring_consumer_CFLAGS = $(AM_CFLAGS)
tests_unit_ring_consumer_LDADD = libcommon.la liblttng-ust-common.la $(UNIT_LIBS)
tests_unit_ring_consumer_SOURCES = \
	liblttng-ust-ctl/consumer/channel.c \
	liblttng-ust-ctl/consumer/counter.c \
	liblttng-ust-ctl/consumer/data.c \
	liblttng-ust-ctl/consumer/getters.c \
	liblttng-ust-ctl/consumer/guard.c \
	liblttng-ust-ctl/consumer/metadata.c \
	liblttng-ust-ctl/consumer/pipe.c \
	liblttng-ust-ctl/consumer/stream.c \
	liblttng-ust-ctl/consumer/watcher.c \
	tests/unit/ring/consumer.c
