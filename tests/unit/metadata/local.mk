check_PROGRAMS += tests/unit/metadata/test_metadata
tests_unit_metadata_test_metadata_LDADD = liblttng-ust-ctl.la $(UNIT_LIBS)

check_PROGRAMS += tests/unit/metadata/test_packet
tests_unit_metadata_test_packet_CFLAGS = $(AM_CFLAGS)
tests_unit_metadata_test_packet_LDADD = libctl.la liblttng-ust-common.la $(UNIT_LIBS)
tests_unit_metadata_test_packet_SOURCES = cli/record/packet.c cli/record/ticks.c \
	tests/unit/metadata/test_packet.c
