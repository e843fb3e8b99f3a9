liblttng_ust_la_SOURCES += \
	liblttng-ust/payload/flat-schema.c \
	liblttng-ust/payload/layout.c \
	liblttng-ust/payload/layout.h \
	liblttng-ust/payload/payload.h \
	liblttng-ust/payload/reshape.c
