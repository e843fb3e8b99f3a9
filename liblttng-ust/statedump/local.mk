# liblttng-ust-dl describes objects too.
noinst_LTLIBRARIES += libobject.la
libobject_la_SOURCES = \
	liblttng-ust/statedump/builtin.h \
	liblttng-ust/statedump/object-file.c \
	liblttng-ust/statedump/object.c \
	liblttng-ust/statedump/object.h

liblttng_ust_la_LIBADD += libobject.la
liblttng_ust_la_SOURCES += \
	liblttng-ust/statedump/libraries.c \
	liblttng-ust/statedump/libraries.h \
	liblttng-ust/statedump/statedump.c \
	liblttng-ust/statedump/statedump.h
