ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include -I$(top_srcdir)
AM_CFLAGS = -std=gnu11 -pthread -fvisibility=hidden -ftls-model=initial-exec -fno-plt \
	-Wall -Wextra -Wshadow -Wundef -Wstrict-prototypes -Wmissing-prototypes

# $ORIGIN keeps our libraries together on a machine that also holds LTTng-UST's.
LIBRARY_LDFLAGS = -Wl,-z,now -Wl,--as-needed -Wl,--gc-sections -Wl,-rpath,'$$ORIGIN'

lib_LTLIBRARIES =
noinst_LTLIBRARIES =
bin_PROGRAMS =
dist_bin_SCRIPTS =
check_PROGRAMS =
EXTRA_PROGRAMS =
EXTRA_DIST = .clang-format .clang-tidy .eslintrc.json .flake8 LICENSE bootstrap dev pytest.ini \
	binary cli common liblttng-ust liblttng-ust-common liblttng-ust-ctl liblttng-ust-tracepoint \
	liblttng-ust-userspace-probe tests tools
BUILT_SOURCES =
CLEANFILES =

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lttng-ust.pc lttng-ust-ctl.pc

include include/local.mk
include common/local.mk
include liblttng-ust-common/local.mk
include liblttng-ust-tracepoint/local.mk
include liblttng-ust/local.mk
include liblttng-ust-ctl/local.mk
include liblttng-ust/preload/local.mk
if TOOLS
include binary/local.mk
include liblttng-ust-userspace-probe/local.mk
include cli/local.mk
endif
include packaging/local.mk
include doc/local.mk
include tests/local.mk

# EXTRA_DIST takes whole folders, and with them what Python or a build in the source tree left.
dist-hook:
	chmod -R u+w "$(distdir)"
	cd "$(distdir)" && rm -f $(check_PROGRAMS) $(EXTRA_PROGRAMS) && find . \( \
		-name __pycache__ -o -name .deps -o -name .libs -o -name .dirstamp -o \
		-name '*.[oa]' -o -name '*.l[oa]' -o -name '*.log' -o -name '*.trs' \
		\) -prune -exec rm -rf {} +
