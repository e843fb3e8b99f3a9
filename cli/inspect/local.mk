lttng_ust_LDADD += libprobe-lookup.la
lttng_ust_SOURCES += \
	cli/inspect/doctor.c \
	cli/inspect/list-binary.c \
	cli/inspect/loader.c \
	cli/inspect/loader.h \
	cli/inspect/print.h \
	cli/inspect/report.h

# What `lttng-ust list BINARY` preloads into the binary.
lib_LTLIBRARIES += liblttng-ust-list.la
liblttng_ust_list_la_SOURCES = cli/inspect/reporter.c
liblttng_ust_list_la_LIBADD = liblttng-ust.la
liblttng_ust_list_la_LDFLAGS = $(LIBRARY_LDFLAGS) -avoid-version

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = cli/completion/lttng-ust
