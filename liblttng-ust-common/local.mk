lib_LTLIBRARIES += liblttng-ust-common.la
liblttng_ust_common_la_LIBADD = libbase.la
liblttng_ust_common_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/liblttng-ust-common/exports.map
EXTRA_liblttng_ust_common_la_DEPENDENCIES = liblttng-ust-common/exports.map
liblttng_ust_common_la_SOURCES = \
	liblttng-ust-common/clock.c \
	liblttng-ust-common/descriptors.c \
	liblttng-ust-common/fork-lock.c \
	liblttng-ust-common/home.c \
	liblttng-ust-common/init.c \
	liblttng-ust-common/landmark.c \
	liblttng-ust-common/lock.c \
	liblttng-ust-common/log.c \
	liblttng-ust-common/plugin.c \
	liblttng-ust-common/process.c \
	liblttng-ust-common/rcu.c \
	liblttng-ust-common/sandbox.c \
	liblttng-ust-common/tsc.c

liblttng-ust-common/landmark.lo: override CFLAGS += $(HIT_PATH_CFLAGS)

lib_LTLIBRARIES += liblttng-ust-clock-tsc.la
liblttng_ust_clock_tsc_la_SOURCES = liblttng-ust-common/tsc-plugin.c
liblttng_ust_clock_tsc_la_LIBADD = liblttng-ust-common.la
liblttng_ust_clock_tsc_la_LDFLAGS = $(LIBRARY_LDFLAGS) -module -avoid-version
