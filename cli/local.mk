# All but the commands is an archive, so that unit tests can link it.
noinst_LIBRARIES = libcli.a
libcli_a_SOURCES =
libcli_a_CPPFLAGS = $(AM_CPPFLAGS) $(BABELTRACE_CFLAGS)
CLI_LIBS = libcli.a libbinary.la libctl.la liblttng-ust-common.la $(BABELTRACE_LIBS) $(DW_LIBS) \
	$(ELF_LIBS) -lm

bin_PROGRAMS += lttng-ust
lttng_ust_LDADD = $(CLI_LIBS)
# A DT_RPATH, so that the command still runs where LD_LIBRARY_PATH leads to LTTng-UST.
lttng_ust_LDFLAGS = -Wl,-rpath,'$$ORIGIN:$$ORIGIN/../lib' -Wl,--disable-new-dtags

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = cli/completion/lttng-ust

include cli/base/local.mk
include cli/debug/local.mk
include cli/trace/local.mk
include cli/analysis/local.mk
include cli/report/local.mk
include cli/loader/local.mk
include cli/record/local.mk
include cli/attach/local.mk
include cli/repair/local.mk
include cli/commands/local.mk
