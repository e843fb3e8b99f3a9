libcommon_la_SOURCES += \
	common/marker/fields.c \
	common/marker/format.c \
	common/marker/format.h \
	common/marker/uri.c \
	common/marker/uri.h \
	common/marker/utf8.h
