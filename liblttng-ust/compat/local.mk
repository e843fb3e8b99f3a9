liblttng_ust_la_SOURCES += \
	liblttng-ust/compat/probe.c \
	liblttng-ust/compat/probe.h \
	liblttng-ust/compat/provider.c \
	liblttng-ust/compat/translate.c \
	liblttng-ust/compat/translate.h \
	liblttng-ust/compat/values.c \
	liblttng-ust/compat/values.h
