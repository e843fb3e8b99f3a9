bin_PROGRAMS += lttng-ust
lttng_ust_SOURCES = \
	cli/commands.h \
	cli/main.c \
	cli/message.c \
	cli/message.h
lttng_ust_CPPFLAGS = $(AM_CPPFLAGS) $(BABELTRACE_CFLAGS)
lttng_ust_LDADD = liblttng-ust-ctl.la liblttng-ust-common.la $(BABELTRACE_LIBS) $(UUID_LIBS)
lttng_ust_LDFLAGS = -Wl,-rpath,'$$ORIGIN:$$ORIGIN/../lib'

include cli/record/local.mk
include cli/read/local.mk
include cli/inspect/local.mk
