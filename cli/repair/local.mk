libcli_a_SOURCES += \
	cli/repair/file.c \
	cli/repair/metadata.c \
	cli/repair/repair.c \
	cli/repair/stream.c \
	cli/repair/trial.c
