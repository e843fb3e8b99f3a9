liblttng_ust_la_SOURCES += \
	liblttng-ust/own/thread.c
