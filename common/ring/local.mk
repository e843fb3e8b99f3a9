libcommon_la_SOURCES += \
	common/ring/counter.c \
	common/ring/counter.h \
	common/ring/crash.c \
	common/ring/file.c \
	common/ring/futex.c \
	common/ring/layout.h \
	common/ring/packet.c \
	common/ring/pin.c \
	common/ring/reader.c \
	common/ring/reader.h \
	common/ring/ring.h \
	common/ring/rseq.c \
	common/ring/rseq.h \
	common/ring/write.c \
	common/ring/writer.c \
	common/ring/writer.h
