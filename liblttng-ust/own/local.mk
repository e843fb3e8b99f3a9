liblttng_ust_la_SOURCES += \
	liblttng-ust/own/agent.c \
	liblttng-ust/own/thread.c
