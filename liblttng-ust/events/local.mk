liblttng_ust_la_SOURCES += \
	liblttng-ust/events/enabled.c \
	liblttng-ust/events/event.c \
	liblttng-ust/events/tracef.c \
	liblttng-ust/events/compat/probe.c \
	liblttng-ust/events/compat/provider.c \
	liblttng-ust/events/compat/translate.c \
	liblttng-ust/events/compat/values.c \
	liblttng-ust/events/marker/discover.c \
	liblttng-ust/events/marker/emit.c \
	liblttng-ust/events/marker/module.c \
	liblttng-ust/events/marker/plan.c \
	liblttng-ust/events/statedump/libraries.c \
	liblttng-ust/events/statedump/statedump.c

# liblttng-ust-dl describes objects too.
noinst_LTLIBRARIES += libobject.la
libobject_la_SOURCES = \
	liblttng-ust/events/statedump/object.c \
	liblttng-ust/events/statedump/object-file.c
