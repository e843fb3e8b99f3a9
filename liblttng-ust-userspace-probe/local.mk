pkgconfig_DATA += lttng-ust-userspace-probe.pc
lib_LTLIBRARIES += liblttng-ust-userspace-probe.la
liblttng_ust_userspace_probe_la_LIBADD = libbase.la libbinary.la libwrappers.la liblttng-ust.la \
	liblttng-ust-common.la $(ZYDIS_LIBS)
liblttng_ust_userspace_probe_la_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 0:0:0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/liblttng-ust-userspace-probe/exports.map
EXTRA_liblttng_ust_userspace_probe_la_DEPENDENCIES = liblttng-ust-userspace-probe/exports.map
liblttng_ust_userspace_probe_la_SOURCES = \
	liblttng-ust-userspace-probe/agent.c \
	liblttng-ust-userspace-probe/environment.c \
	liblttng-ust-userspace-probe/location.c \
	liblttng-ust-userspace-probe/probe.c \
	liblttng-ust-userspace-probe/attach/ask.c \
	liblttng-ust-userspace-probe/attach/engine.c \
	liblttng-ust-userspace-probe/attach/events.c \
	liblttng-ust-userspace-probe/attach/files.c \
	liblttng-ust-userspace-probe/attach/function.c \
	liblttng-ust-userspace-probe/attach/hooks.c \
	liblttng-ust-userspace-probe/attach/imports.c \
	liblttng-ust-userspace-probe/attach/loader.c \
	liblttng-ust-userspace-probe/attach/objects.c \
	liblttng-ust-userspace-probe/attach/rebuild.c \
	liblttng-ust-userspace-probe/attach/report.c \
	liblttng-ust-userspace-probe/attach/sdt.c \
	liblttng-ust-userspace-probe/attach/signature.c \
	liblttng-ust-userspace-probe/attach/targets.c \
	liblttng-ust-userspace-probe/hit/callers.c \
	liblttng-ust-userspace-probe/hit/hit.c \
	liblttng-ust-userspace-probe/hit/peek.c \
	liblttng-ust-userspace-probe/hit/returns.c \
	liblttng-ust-userspace-probe/patch/image.c \
	liblttng-ust-userspace-probe/patch/memory.c \
	liblttng-ust-userspace-probe/patch/passing.c \
	liblttng-ust-userspace-probe/patch/patch.c \
	liblttng-ust-userspace-probe/patch/unwind.c

liblttng-ust-userspace-probe/hit/hit.lo liblttng-ust-userspace-probe/hit/returns.lo \
	liblttng-ust-userspace-probe/hit/callers.lo: override CFLAGS += $(HIT_PATH_CFLAGS)

if X86_64
liblttng_ust_userspace_probe_la_SOURCES += \
	liblttng-ust-userspace-probe/arch/x86_64/audit.c \
	liblttng-ust-userspace-probe/arch/x86_64/copied.c \
	liblttng-ust-userspace-probe/arch/x86_64/decode.c \
	liblttng-ust-userspace-probe/arch/x86_64/divert.c \
	liblttng-ust-userspace-probe/arch/x86_64/effects.c \
	liblttng-ust-userspace-probe/arch/x86_64/flow.c \
	liblttng-ust-userspace-probe/arch/x86_64/frames.c \
	liblttng-ust-userspace-probe/arch/x86_64/gates.S \
	liblttng-ust-userspace-probe/arch/x86_64/jumps.c \
	liblttng-ust-userspace-probe/arch/x86_64/operand.c \
	liblttng-ust-userspace-probe/arch/x86_64/plan.c \
	liblttng-ust-userspace-probe/arch/x86_64/registers.c \
	liblttng-ust-userspace-probe/arch/x86_64/return-slot.c \
	liblttng-ust-userspace-probe/arch/x86_64/trampoline.c \
	liblttng-ust-userspace-probe/arch/x86_64/trap.c
else
liblttng_ust_userspace_probe_la_SOURCES += liblttng-ust-userspace-probe/arch/unsupported/arch.c
endif
