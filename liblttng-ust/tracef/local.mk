liblttng_ust_la_SOURCES += liblttng-ust/tracef/tracef.c

dist_bin_SCRIPTS += tools/lttng-gen-tp

liblttng_ust_tracepoint_la_SOURCES += liblttng-ust-tracepoint/start.c
