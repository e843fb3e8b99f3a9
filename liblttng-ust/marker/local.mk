liblttng_ust_la_SOURCES += \
	liblttng-ust/marker/emit.c \
	liblttng-ust/marker/module.c \
	liblttng-ust/marker/plan.c \
	liblttng-ust/marker/plan.h
