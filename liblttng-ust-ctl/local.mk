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
	liblttng-ust-ctl/core/heirs.c \
	liblttng-ust-ctl/core/hello.c \
	liblttng-ust-ctl/core/idle-class.c \
	liblttng-ust-ctl/core/memory.c \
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

# The exported functions that every generation of LTTng-tools calls.
noinst_LTLIBRARIES += libabi.la
libabi_la_LIBADD = libctl.la
libabi_la_SOURCES = \
	liblttng-ust-ctl/abi/consumer-path.c \
	liblttng-ust-ctl/abi/consumer.c \
	liblttng-ust-ctl/abi/counter.c \
	liblttng-ust-ctl/abi/getters.c \
	liblttng-ust-ctl/abi/hello.c \
	liblttng-ust-ctl/abi/list.c \
	liblttng-ust-ctl/abi/notify.c \
	liblttng-ust-ctl/abi/object.c \
	liblttng-ust-ctl/abi/records.c \
	liblttng-ust-ctl/abi/rule.c \
	liblttng-ust-ctl/abi/session.c \
	liblttng-ust-ctl/abi/spelling.c

CTL_LDFLAGS = $(LIBRARY_LDFLAGS) -Wl,--version-script=$(srcdir)/liblttng-ust-ctl/exports.map

lib_LTLIBRARIES += liblttng-ust-ctl.la
liblttng_ust_ctl_la_LIBADD = libabi.la liblttng-ust-common.la
liblttng_ust_ctl_la_LDFLAGS = $(CTL_LDFLAGS) -version-info 5:0:0
EXTRA_liblttng_ust_ctl_la_DEPENDENCIES = liblttng-ust-ctl/exports.map
liblttng_ust_ctl_la_SOURCES = \
	liblttng-ust-ctl/abi-2.13/generation.c \
	liblttng-ust-ctl/abi-2.13/private-daemon.c

# Libtool takes each name once, so this one is spelled as the name ".so" and the extension ".6".
# It has its own folder, since linking either library removes all that looks like the other.
lib_LTLIBRARIES += ctl6/liblttng-ust-ctl.so.la
ctl6_liblttng_ust_ctl_so_la_LIBADD = libabi.la liblttng-ust-common.la
ctl6_liblttng_ust_ctl_so_la_LDFLAGS = $(CTL_LDFLAGS) -avoid-version -shrext .6
EXTRA_ctl6_liblttng_ust_ctl_so_la_DEPENDENCIES = liblttng-ust-ctl/exports.map
ctl6_liblttng_ust_ctl_so_la_SOURCES = \
	liblttng-ust-ctl/abi-2.16/generation.c \
	liblttng-ust-ctl/abi-2.16/maps.c \
	liblttng-ust-ctl/abi-2.16/memory.c \
	liblttng-ust-ctl/abi-2.16/stream.c

all-local: ctl6/liblttng-ust-ctl.so.la liblttng-ust-ctl.la
	$(AM_V_at)ln -f ctl6/.libs/liblttng-ust-ctl.so.6 .libs/
