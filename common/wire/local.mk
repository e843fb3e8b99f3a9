libcommon_la_SOURCES += \
	common/wire/buffer.c \
	common/wire/buffer.h \
	common/wire/dynamic.c \
	common/wire/dynamic.h \
	common/wire/error.c \
	common/wire/fields.c \
	common/wire/fields.h \
	common/wire/messages.h \
	common/wire/queue.c \
	common/wire/queue.h \
	common/wire/socket.c \
	common/wire/socket.h
