liblttng_ust_la_SOURCES += \
	liblttng-ust/session/map.c \
	liblttng-ust/session/registry.c \
	liblttng-ust/session/route.c \
	liblttng-ust/session/rule.c \
	liblttng-ust/session/session.c \
	liblttng-ust/session/sync.c \
	liblttng-ust/session/type.c
