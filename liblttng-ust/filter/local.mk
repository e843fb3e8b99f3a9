include common/filter/local.mk

liblttng_ust_la_LIBADD += libfilter.la
liblttng_ust_la_SOURCES += \
	liblttng-ust/filter/capture.c \
	liblttng-ust/filter/filter.h \
	liblttng-ust/filter/link.c \
	liblttng-ust/filter/program.h \
	liblttng-ust/filter/run.c \
	liblttng-ust/filter/source.c \
	liblttng-ust/filter/source.h
