noinst_LTLIBRARIES += libfilter.la
libfilter_la_SOURCES = \
	common/filter/bytecode.h \
	common/filter/check.c \
	common/filter/decode.c \
	common/filter/evaluate.c \
	common/filter/expression.h \
	common/filter/trail.c \
	common/filter/trail.h
