liblttng_ust_ctl_la_SOURCES += \
	liblttng-ust-ctl/daemon/call.c \
	liblttng-ust-ctl/daemon/call.h \
	liblttng-ust-ctl/daemon/captures.c \
	liblttng-ust-ctl/daemon/captures.h \
	liblttng-ust-ctl/daemon/consumer-path.c \
	liblttng-ust-ctl/daemon/hello.c \
	liblttng-ust-ctl/daemon/list.c \
	liblttng-ust-ctl/daemon/notify.c \
	liblttng-ust-ctl/daemon/object.c \
	liblttng-ust-ctl/daemon/peer.c \
	liblttng-ust-ctl/daemon/peer.h \
	liblttng-ust-ctl/daemon/records.c \
	liblttng-ust-ctl/daemon/records.h \
	liblttng-ust-ctl/daemon/relay.c \
	liblttng-ust-ctl/daemon/relay.h \
	liblttng-ust-ctl/daemon/request.c \
	liblttng-ust-ctl/daemon/rule.c \
	liblttng-ust-ctl/daemon/session.c \
	liblttng-ust-ctl/labels.h
