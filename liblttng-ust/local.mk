lib_LTLIBRARIES += liblttng-ust.la
liblttng_ust_la_LIBADD = libcommon.la libwriter.la libobject.la libwrappers.la \
	liblttng-ust-tracepoint.la liblttng-ust-common.la
liblttng_ust_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/liblttng-ust/exports.map
EXTRA_liblttng_ust_la_DEPENDENCIES = liblttng-ust/exports.map
liblttng_ust_la_SOURCES =

dist_bin_SCRIPTS += tools/lttng-gen-tp

include liblttng-ust/context/local.mk
include liblttng-ust/control/local.mk
include liblttng-ust/emit/local.mk
include liblttng-ust/events/local.mk
include liblttng-ust/filter/local.mk
include liblttng-ust/own/local.mk
include liblttng-ust/process/local.mk
include liblttng-ust/session/local.mk
