lttng_ust_SOURCES = \
	cli/commands/diff.c \
	cli/commands/doctor.c \
	cli/commands/export.c \
	cli/commands/list.c \
	cli/commands/main.c \
	cli/commands/reading.c \
	cli/commands/record.c \
	cli/commands/recover.c \
	cli/commands/stats.c \
	cli/commands/tree.c \
	cli/commands/view.c
