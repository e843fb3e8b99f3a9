liblttng_ust_la_SOURCES += \
	liblttng-ust/filter/capture.c \
	liblttng-ust/filter/link.c \
	liblttng-ust/filter/run.c \
	liblttng-ust/filter/source.c
