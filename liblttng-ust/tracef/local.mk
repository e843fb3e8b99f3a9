liblttng_ust_la_SOURCES += liblttng-ust/tracef/tracef.c

dist_bin_SCRIPTS += tools/lttng-gen-tp
