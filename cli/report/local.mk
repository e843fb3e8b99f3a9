libcli_a_SOURCES += \
	cli/report/comparison.c \
	cli/report/doubts.c \
	cli/report/export-page.c \
	cli/report/export-spans.c \
	cli/report/export-stacks.c \
	cli/report/export-table.c \
	cli/report/export-timeline.c \
	cli/report/flame.c \
	cli/report/listing.c \
	cli/report/screen.c \
	cli/report/sheet.c \
	cli/report/split.c \
	cli/report/summary-json.c \
	cli/report/summary-text.c \
	cli/report/tree.c

# The report's style and script, as lists of bytes for export-page.c.
PAGE_PARTS = cli/report/page.css.inc cli/report/page.js.inc
BUILT_SOURCES += $(PAGE_PARTS)
CLEANFILES += $(PAGE_PARTS)
cli/report/page.css.inc: cli/report/page.css
cli/report/page.js.inc: cli/report/page.js
$(PAGE_PARTS):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $(srcdir)/$(@:.inc=) | sed 's/[0-9]\b/&,/g' >$@
