liblttng_ust_la_SOURCES += \
	liblttng-ust/control/discovery.c \
	liblttng-ust/control/recorder.c \
	liblttng-ust/control/retry.c \
	liblttng-ust/control/link/commands.c \
	liblttng-ust/control/link/handle.c \
	liblttng-ust/control/link/link.c \
	liblttng-ust/control/link/listing.c \
	liblttng-ust/control/link/settings.c \
	liblttng-ust/control/listener/beacon.c \
	liblttng-ust/control/listener/declare.c \
	liblttng-ust/control/listener/endpoint.c \
	liblttng-ust/control/listener/handoff.c \
	liblttng-ust/control/listener/lifecycle.c \
	liblttng-ust/control/listener/orphan.c \
	liblttng-ust/control/listener/server.c \
	liblttng-ust/control/listener/watcher.c
