lttng_ust_LDADD += libprobe-lookup.la $(ELF_LIBS)
lttng_ust_SOURCES += \
	cli/record/advice.c \
	cli/record/advice.h \
	cli/record/buffers.c \
	cli/record/buffers.h \
	cli/record/catalog.c \
	cli/record/catalog.h \
	cli/record/client.c \
	cli/record/client.h \
	cli/record/clock.c \
	cli/record/clock.h \
	cli/record/contexts.c \
	cli/record/contexts.h \
	cli/record/layout.c \
	cli/record/layout.h \
	cli/record/libraries.c \
	cli/record/libraries.h \
	cli/record/lineage.c \
	cli/record/lineage.h \
	cli/record/options.c \
	cli/record/options.h \
	cli/record/packet.c \
	cli/record/packet.h \
	cli/record/process.c \
	cli/record/process.h \
	cli/record/record.c \
	cli/record/recover.c \
	cli/record/rpath.c \
	cli/record/rpath.h \
	cli/record/rules.c \
	cli/record/rules.h \
	cli/record/server.c \
	cli/record/server.h \
	cli/record/status.c \
	cli/record/status.h \
	cli/record/stream.c \
	cli/record/stream.h \
	cli/record/summary.c \
	cli/record/summary.h \
	cli/record/trace.c \
	cli/record/trace.h \
	cli/util.c \
	cli/util.h
lttng_ust_LDFLAGS += -Wl,--unresolved-symbols=ignore-all
