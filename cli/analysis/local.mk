libcli_a_SOURCES += \
	cli/analysis/calls.c \
	cli/analysis/change.c \
	cli/analysis/company.c \
	cli/analysis/comparison.c \
	cli/analysis/cover.c \
	cli/analysis/coverage.c \
	cli/analysis/durations.c \
	cli/analysis/field.c \
	cli/analysis/fingerprint.c \
	cli/analysis/functions.c \
	cli/analysis/lane.c \
	cli/analysis/profile.c \
	cli/analysis/selection.c \
	cli/analysis/slowest.c \
	cli/analysis/span-kind.c \
	cli/analysis/span.c \
	cli/analysis/summary.c \
	cli/analysis/survey.c \
	cli/analysis/waits.c
