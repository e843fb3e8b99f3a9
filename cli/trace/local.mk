libcli_a_SOURCES += \
	cli/trace/babeltrace-relay.c \
	cli/trace/babeltrace-shapes.c \
	cli/trace/babeltrace-verify.c \
	cli/trace/babeltrace.c \
	cli/trace/catalog.c \
	cli/trace/decoder.c \
	cli/trace/discover.c \
	cli/trace/extent.c \
	cli/trace/files.c \
	cli/trace/guard.c \
	cli/trace/headers.c \
	cli/trace/index.c \
	cli/trace/names.c \
	cli/trace/native.c \
	cli/trace/packed.c \
	cli/trace/protect.c \
	cli/trace/reader.c \
	cli/trace/render.c \
	cli/trace/shape.c \
	cli/trace/state.c \
	cli/trace/thread.c \
	cli/trace/tsdl.c \
	cli/trace/type-text.c
