libcli_a_SOURCES += \
	cli/report/export-table.c \
	cli/report/export-timeline.c \
	cli/report/summary-json.c \
	cli/report/summary-text.c
