liblttng_ust_ctl_la_LIBADD += libfilter.la
liblttng_ust_ctl_la_SOURCES += \
	liblttng-ust-ctl/filter/compile.c \
	liblttng-ust-ctl/filter/compile.h \
	liblttng-ust-ctl/filter/filter.c \
	liblttng-ust-ctl/filter/token.c \
	liblttng-ust-ctl/filter/token.h
