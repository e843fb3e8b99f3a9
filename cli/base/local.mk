libcli_a_SOURCES += \
	cli/base/allocate.c \
	cli/base/escape.c \
	cli/base/figure.c \
	cli/base/level.c \
	cli/base/map.c \
	cli/base/message.c \
	cli/base/moment.c \
	cli/base/options.c \
	cli/base/output.c \
	cli/base/remove.c \
	cli/base/text.c \
	cli/base/words.c
