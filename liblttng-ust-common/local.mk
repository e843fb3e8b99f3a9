lib_LTLIBRARIES += liblttng-ust-common.la
liblttng_ust_common_la_SOURCES = 
liblttng_ust_common_la_LIBADD = 
liblttng_ust_common_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/liblttng-ust-common/exports.map
EXTRA_liblttng_ust_common_la_DEPENDENCIES = liblttng-ust-common/exports.map
EXTRA_DIST += liblttng-ust-common/exports.map
