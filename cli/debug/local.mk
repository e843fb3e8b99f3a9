libcli_a_SOURCES += \
	cli/debug/call.c \
	cli/debug/convention.c \
	cli/debug/file.c \
	cli/debug/functions.c \
	cli/debug/index.c \
	cli/debug/object.c \
	cli/debug/place.c \
	cli/debug/search.c \
	cli/debug/type.c \
	cli/debug/values.c
