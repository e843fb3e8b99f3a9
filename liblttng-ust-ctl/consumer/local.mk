liblttng_ust_ctl_la_SOURCES += \
	liblttng-ust-ctl/consumer/channel.c \
	liblttng-ust-ctl/consumer/consumer.h \
	liblttng-ust-ctl/consumer/counter.c \
	liblttng-ust-ctl/consumer/data.c \
	liblttng-ust-ctl/consumer/getters.c \
	liblttng-ust-ctl/consumer/guard.c \
	liblttng-ust-ctl/consumer/handles.h \
	liblttng-ust-ctl/consumer/metadata.c \
	liblttng-ust-ctl/consumer/pipe.c \
	liblttng-ust-ctl/consumer/stream.c \
	liblttng-ust-ctl/consumer/watcher.c
