# What the lttng-ust command shares with the library. It does not load the tracer.
noinst_LTLIBRARIES += libprobe-lookup.la
libprobe_lookup_la_LIBADD = $(ELF_LIBS) -liberty
libprobe_lookup_la_SOURCES = \
	liblttng-ust-userspace-probe/lookup/array.h \
	liblttng-ust-userspace-probe/lookup/binary.c \
	liblttng-ust-userspace-probe/lookup/binary.h \
	liblttng-ust-userspace-probe/lookup/match.c \
	liblttng-ust-userspace-probe/lookup/match.h \
	liblttng-ust-userspace-probe/lookup/problem.c \
	liblttng-ust-userspace-probe/lookup/problem.h \
	liblttng-ust-userspace-probe/lookup/request.c \
	liblttng-ust-userspace-probe/lookup/request.h \
	liblttng-ust-userspace-probe/lookup/spec.c \
	liblttng-ust-userspace-probe/lookup/spec.h
