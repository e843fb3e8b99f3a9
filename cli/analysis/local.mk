libcli_a_SOURCES += \
	cli/analysis/durations.c \
	cli/analysis/field.c \
	cli/analysis/selection.c \
	cli/analysis/slowest.c \
	cli/analysis/span-kind.c \
	cli/analysis/span.c \
	cli/analysis/summary.c
