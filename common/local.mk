noinst_LTLIBRARIES += libcommon.la
libcommon_la_SOURCES = \
	common/clock.h \
	common/compiler.h \
	common/log.h \
	common/schema.c \
	common/schema.h \
	common/table.h \
	common/tsan.h

include common/ring/local.mk
include common/wire/local.mk
include common/marker/local.mk
