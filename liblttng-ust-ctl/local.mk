lib_LTLIBRARIES += liblttng-ust-ctl.la
liblttng_ust_ctl_la_SOURCES = 
liblttng_ust_ctl_la_LIBADD = libcommon.la liblttng-ust-common.la $(URCU_LIBS) $(UUID_LIBS)
liblttng_ust_ctl_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 5:0:0 \
	-Wl,--version-script=$(srcdir)/liblttng-ust-ctl/exports.map
EXTRA_liblttng_ust_ctl_la_DEPENDENCIES = liblttng-ust-ctl/exports.map
EXTRA_DIST += liblttng-ust-ctl/exports.map

include liblttng-ust-ctl/daemon/local.mk
include liblttng-ust-ctl/consumer/local.mk
include liblttng-ust-ctl/metadata/local.mk
include liblttng-ust-ctl/marker/local.mk
include liblttng-ust-ctl/filter/local.mk
