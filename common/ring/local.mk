libcommon_la_SOURCES += \
	common/ring/counter.c \
	common/ring/counter.h \
	common/ring/writer.h
