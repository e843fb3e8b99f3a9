lib_LTLIBRARIES += liblttng-ust.la
liblttng_ust_la_SOURCES = 
liblttng_ust_la_LIBADD = libcommon.la liblttng-ust-tracepoint.la liblttng-ust-common.la
liblttng_ust_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/liblttng-ust/exports.map
EXTRA_liblttng_ust_la_DEPENDENCIES = liblttng-ust/exports.map
EXTRA_DIST += liblttng-ust/exports.map

include liblttng-ust/payload/local.mk
include liblttng-ust/filter/local.mk
include liblttng-ust/context/local.mk
include liblttng-ust/control/local.mk
include liblttng-ust/tracef/local.mk
include liblttng-ust/marker/local.mk
include liblttng-ust/compat/local.mk
include liblttng-ust/statedump/local.mk
