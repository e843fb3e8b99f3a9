liblttng_ust_la_SOURCES += \
	liblttng-ust/context/app.c \
	liblttng-ust/context/builtin.c \
	liblttng-ust/context/naming.c \
	liblttng-ust/context/perf-counter.c \
	liblttng-ust/context/perf.c \
	liblttng-ust/context/remembered.c \
	liblttng-ust/context/strip.c \
	liblttng-ust/context/thread.c \
	liblttng-ust/context/write.c
