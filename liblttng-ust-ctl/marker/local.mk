liblttng_ust_ctl_la_SOURCES += \
	liblttng-ust-ctl/marker/apply.c \
	liblttng-ust-ctl/marker/apply.h \
	liblttng-ust-ctl/marker/format.c \
	liblttng-ust-ctl/marker/size.c \
	liblttng-ust-ctl/marker/size.h \
	liblttng-ust-ctl/marker/table.c
