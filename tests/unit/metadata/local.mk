check_PROGRAMS += tests/unit/metadata/test_metadata
tests_unit_metadata_test_metadata_CFLAGS = $(AM_CFLAGS)
tests_unit_metadata_test_metadata_LDADD = $(UNIT_LIBS)
tests_unit_metadata_test_metadata_SOURCES = \
	$(METADATA_SRC) \
	common/schema.c \
	tests/unit/metadata/test_metadata.c

check_PROGRAMS += tests/unit/metadata/test_packet
tests_unit_metadata_test_packet_CFLAGS = $(AM_CFLAGS)
tests_unit_metadata_test_packet_LDADD = $(UNIT_LIBS)
tests_unit_metadata_test_packet_SOURCES = \
	cli/message.c \
	cli/record/layout.c \
	cli/record/packet.c \
	cli/util.c \
	tests/unit/metadata/test_packet.c
