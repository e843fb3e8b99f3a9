libcli_a_SOURCES += \
	cli/loader/libraries.c \
	cli/loader/linkage.c \
	cli/loader/list-binary.c \
	cli/loader/loader.c

# What `lttng-ust list BINARY` preloads into the binary.
lib_LTLIBRARIES += liblttng-ust-list.la
liblttng_ust_list_la_SOURCES = cli/loader/reporter.c common/wire/fields.c
liblttng_ust_list_la_CFLAGS = $(AM_CFLAGS)
liblttng_ust_list_la_LIBADD = libbase.la liblttng-ust.la
liblttng_ust_list_la_LDFLAGS = $(LIBRARY_LDFLAGS) -avoid-version
