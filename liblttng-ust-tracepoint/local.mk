lib_LTLIBRARIES += liblttng-ust-tracepoint.la
liblttng_ust_tracepoint_la_LIBADD = liblttng-ust-common.la
liblttng_ust_tracepoint_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/liblttng-ust-tracepoint/exports.map
EXTRA_liblttng_ust_tracepoint_la_DEPENDENCIES = liblttng-ust-tracepoint/exports.map
liblttng_ust_tracepoint_la_SOURCES = \
	liblttng-ust-tracepoint/dispatch.c \
	liblttng-ust-tracepoint/sites.c \
	liblttng-ust-tracepoint/start.c
