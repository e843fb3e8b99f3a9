liblttng_ust_la_SOURCES += \
	liblttng-ust/process/fork.c \
	liblttng-ust/process/init.c \
	liblttng-ust/process/locked-memory.c \
	liblttng-ust/process/rebind.c \
	liblttng-ust/process/sandbox.c

# Each library that can be preloaded has these too. See interpose.c.
noinst_LTLIBRARIES += libwrappers.la
libwrappers_la_SOURCES = \
	liblttng-ust/process/interpose.c \
	liblttng-ust/process/vfork-finish.c \
	liblttng-ust/process/vfork.S
