# What every ABI shares, and the lttng-ust command too.
noinst_LTLIBRARIES += libctl.la
libctl_la_LIBADD = libcommon.la libreader.la $(UUID_LIBS)
libctl_la_SOURCES = \
	liblttng-ust-ctl/core/call.c \
	liblttng-ust-ctl/core/captures.c \
	liblttng-ust-ctl/core/channel.c \
	liblttng-ust-ctl/core/counter.c \
	liblttng-ust-ctl/core/data.c \
	liblttng-ust-ctl/core/guard.c \
	liblttng-ust-ctl/core/hello.c \
	liblttng-ust-ctl/core/metadata-stream.c \
	liblttng-ust-ctl/core/pass.c \
	liblttng-ust-ctl/core/peer.c \
	liblttng-ust-ctl/core/pipe.c \
	liblttng-ust-ctl/core/relay.c \
	liblttng-ust-ctl/core/request.c \
	liblttng-ust-ctl/core/stream.c \
	liblttng-ust-ctl/core/watcher.c \
	liblttng-ust-ctl/filter/compile.c \
	liblttng-ust-ctl/filter/filter.c \
	liblttng-ust-ctl/filter/token.c \
	liblttng-ust-ctl/marker/apply.c \
	liblttng-ust-ctl/marker/format.c \
	liblttng-ust-ctl/marker/table.c \
	liblttng-ust-ctl/metadata/fields.c \
	liblttng-ust-ctl/metadata/text.c \
	liblttng-ust-ctl/metadata/tsdl.c

lib_LTLIBRARIES += liblttng-ust-ctl.la
liblttng_ust_ctl_la_LIBADD = libctl.la liblttng-ust-common.la
liblttng_ust_ctl_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 5:0:0 \
	-Wl,--version-script=$(srcdir)/liblttng-ust-ctl/exports.map
EXTRA_liblttng_ust_ctl_la_DEPENDENCIES = liblttng-ust-ctl/exports.map
liblttng_ust_ctl_la_SOURCES = \
	liblttng-ust-ctl/abi-2.13/consumer-path.c \
	liblttng-ust-ctl/abi-2.13/consumer.c \
	liblttng-ust-ctl/abi-2.13/counter.c \
	liblttng-ust-ctl/abi-2.13/getters.c \
	liblttng-ust-ctl/abi-2.13/hello.c \
	liblttng-ust-ctl/abi-2.13/list.c \
	liblttng-ust-ctl/abi-2.13/notify.c \
	liblttng-ust-ctl/abi-2.13/object.c \
	liblttng-ust-ctl/abi-2.13/records.c \
	liblttng-ust-ctl/abi-2.13/request.c \
	liblttng-ust-ctl/abi-2.13/rule.c \
	liblttng-ust-ctl/abi-2.13/session.c
