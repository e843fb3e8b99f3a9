METADATA_SRC = \
	liblttng-ust-ctl/metadata/fields.c \
	liblttng-ust-ctl/metadata/fields.h \
	liblttng-ust-ctl/metadata/metadata.c \
	liblttng-ust-ctl/metadata/text.c \
	liblttng-ust-ctl/metadata/text.h
liblttng_ust_ctl_la_SOURCES += $(METADATA_SRC)
