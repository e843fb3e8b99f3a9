lib_LTLIBRARIES += liblttng-ust.la
liblttng_ust_la_SOURCES = \
	liblttng-ust/commit.c \
	liblttng-ust/context/builtin.c \
	liblttng-ust/context/builtin.h \
	liblttng-ust/context/write.c \
	liblttng-ust/deliver.c \
	liblttng-ust/entries.h \
	liblttng-ust/event.c \
	liblttng-ust/fork.c \
	liblttng-ust/gate.h \
	liblttng-ust/init.c \
	liblttng-ust/init.h \
	liblttng-ust/interpose.c \
	liblttng-ust/objects.h \
	liblttng-ust/registry.c \
	liblttng-ust/registry.h \
	liblttng-ust/route.c \
	liblttng-ust/route.h \
	liblttng-ust/rule.c \
	liblttng-ust/scalar.h \
	liblttng-ust/session.c \
	liblttng-ust/session.h \
	liblttng-ust/spill.c \
	liblttng-ust/spill.h \
	liblttng-ust/stage.c \
	liblttng-ust/stage.h \
	liblttng-ust/sync.c \
	liblttng-ust/thread.c \
	liblttng-ust/thread.h \
	liblttng-ust/type.c \
	liblttng-ust/type.h \
	liblttng-ust/vfork-finish.c \
	liblttng-ust/vfork.S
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
