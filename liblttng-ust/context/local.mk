liblttng_ust_la_SOURCES += \
	liblttng-ust/context/app.c \
	liblttng-ust/context/app.h \
	liblttng-ust/context/perf-counter.c \
	liblttng-ust/context/perf-counter.h \
	liblttng-ust/context/perf.c
