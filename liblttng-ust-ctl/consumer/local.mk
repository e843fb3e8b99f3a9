liblttng_ust_ctl_la_SOURCES += \
	liblttng-ust-ctl/consumer/handles.h
