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

lib_LTLIBRARIES += liblttng-ust-userspace-probe.la
pkgconfig_DATA += lttng-ust-userspace-probe.pc
liblttng_ust_userspace_probe_la_LIBADD = libprobe-lookup.la liblttng-ust.la \
	liblttng-ust-common.la $(ZYDIS_LIBS)
liblttng_ust_userspace_probe_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 0:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/liblttng-ust-userspace-probe/exports.map
EXTRA_liblttng_ust_userspace_probe_la_DEPENDENCIES = liblttng-ust-userspace-probe/exports.map
EXTRA_DIST += liblttng-ust-userspace-probe/exports.map
liblttng_ust_userspace_probe_la_SOURCES = \
	liblttng-ust-userspace-probe/attach/engine.c \
	liblttng-ust-userspace-probe/attach/engine.h \
	liblttng-ust-userspace-probe/attach/events.c \
	liblttng-ust-userspace-probe/attach/events.h \
	liblttng-ust-userspace-probe/attach/function.c \
	liblttng-ust-userspace-probe/attach/hooks.c \
	liblttng-ust-userspace-probe/attach/hooks.h \
	liblttng-ust-userspace-probe/attach/objects.c \
	liblttng-ust-userspace-probe/attach/objects.h \
	liblttng-ust-userspace-probe/attach/report.c \
	liblttng-ust-userspace-probe/attach/report.h \
	liblttng-ust-userspace-probe/attach/sdt.c \
	liblttng-ust-userspace-probe/attach/targets.c \
	liblttng-ust-userspace-probe/attach/targets.h \
	liblttng-ust-userspace-probe/environment.c \
	liblttng-ust-userspace-probe/hit/hit.c \
	liblttng-ust-userspace-probe/hit/hit.h \
	liblttng-ust-userspace-probe/hit/peek.c \
	liblttng-ust-userspace-probe/hit/peek.h \
	liblttng-ust-userspace-probe/hit/returns.c \
	liblttng-ust-userspace-probe/hit/returns.h \
	liblttng-ust-userspace-probe/location.c \
	liblttng-ust-userspace-probe/location.h \
	liblttng-ust-userspace-probe/patch/arch.h \
	liblttng-ust-userspace-probe/patch/image.c \
	liblttng-ust-userspace-probe/patch/image.h \
	liblttng-ust-userspace-probe/patch/memory.c \
	liblttng-ust-userspace-probe/patch/memory.h \
	liblttng-ust-userspace-probe/patch/patch.c \
	liblttng-ust-userspace-probe/patch/patch.h \
	liblttng-ust-userspace-probe/probe.c

if X86_64
liblttng_ust_userspace_probe_la_SOURCES += \
	liblttng-ust-userspace-probe/x86_64/audit.c \
	liblttng-ust-userspace-probe/x86_64/decode.c \
	liblttng-ust-userspace-probe/x86_64/decode.h \
	liblttng-ust-userspace-probe/x86_64/divert.c \
	liblttng-ust-userspace-probe/x86_64/flow.c \
	liblttng-ust-userspace-probe/x86_64/flow.h \
	liblttng-ust-userspace-probe/x86_64/gates.S \
	liblttng-ust-userspace-probe/x86_64/gates.h \
	liblttng-ust-userspace-probe/x86_64/inline.h \
	liblttng-ust-userspace-probe/x86_64/operand.c \
	liblttng-ust-userspace-probe/x86_64/plan.c \
	liblttng-ust-userspace-probe/x86_64/plan.h \
	liblttng-ust-userspace-probe/x86_64/registers.c \
	liblttng-ust-userspace-probe/x86_64/trampoline.c \
	liblttng-ust-userspace-probe/x86_64/trap.c
else
liblttng_ust_userspace_probe_la_SOURCES += \
	liblttng-ust-userspace-probe/unsupported/arch.c \
	liblttng-ust-userspace-probe/unsupported/inline.h
endif
