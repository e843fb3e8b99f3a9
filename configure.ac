AC_PREREQ([2.69])
AC_INIT([lttng-ust-fast], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AM_PROG_AR
AC_CANONICAL_HOST
LT_INIT([disable-static])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
_Static_assert(sizeof(long) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "");]])], [],
	[AC_MSG_ERROR([only 64-bit little-endian processors are supported])])

dnl A probe saves few registers. These come after the user's flags for the files that a hit runs,
dnl and keep them from using any other register, or calling code that might.
for flag in -O2 -mgeneral-regs-only -fno-lto -fno-sanitize=all -fno-stack-protector \
	-fno-instrument-functions -fno-tree-loop-distribute-patterns -ftrivial-auto-var-init=uninitialized; do
	saved_CFLAGS=$CFLAGS
	CFLAGS="-Werror $flag"
	AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int unused;]])], [HIT_PATH_CFLAGS="$HIT_PATH_CFLAGS $flag"])
	CFLAGS=$saved_CFLAGS
done
AC_SUBST([HIT_PATH_CFLAGS])

dnl What pkg-config reports: dependants ask for the LTTng-UST release that they were written for.
AC_SUBST([COMPAT_VERSION], [2.13.5])

dnl Under any other prefix, a program with no search path could get the distribution's libraries.
AS_IF([test "$prefix" != /usr], [AC_SUBST([PC_RPATH], ['-Wl,-rpath,${libdir}'])])

AC_ARG_ENABLE([tools],
	[AS_HELP_STRING([--disable-tools], [leave out the lttng-ust command and the probe library])],
	[], [enable_tools=yes])
AM_CONDITIONAL([TOOLS], [test "$enable_tools" = yes])

AC_ARG_WITH([lttng-tools],
	[AS_HELP_STRING([--with-lttng-tools=VERSION],
		[the LTTng-tools that liblttng-ust-ctl.so.6 serves: 2.15 or 2.16 (the default)])],
	[], [with_lttng_tools=2.16])
AS_CASE([$with_lttng_tools], [2.15|2.16], [],
	[AC_MSG_ERROR([--with-lttng-tools takes 2.15 or 2.16; 2.13 is always served])])
AC_DEFINE_UNQUOTED([LTTNG_TOOLS_MINOR], [${with_lttng_tools#2.}],
	[The minor version of the LTTng-tools that liblttng-ust-ctl.so.6 serves.])

PKG_PROG_PKG_CONFIG
dnl Only its headers are used.
PKG_CHECK_MODULES([URCU], [liburcu-cds])
PKG_CHECK_MODULES([UUID], [uuid])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs CMocka])])
AS_IF([test "$enable_tools" = yes], [
	PKG_CHECK_MODULES([BABELTRACE], [babeltrace2])
	PKG_CHECK_MODULES([ELF], [libelf])
	PKG_CHECK_MODULES([DW], [libdw zlib])
	AC_CHECK_HEADER([libiberty/demangle.h], [],
		[AC_MSG_ERROR([probes need libiberty; install it or pass --disable-tools])])
	AS_IF([test "$host_cpu" = x86_64], [
		AC_CHECK_LIB([Zydis], [ZydisGetVersion], [AC_SUBST([ZYDIS_LIBS], [-lZydis])],
			[AC_MSG_ERROR([probes need Zydis; install it or pass --disable-tools])])
	])
])

AC_CONFIG_FILES([
	Makefile
	lttng-ust.pc:liblttng-ust/lttng-ust.pc.in
	lttng-ust-fast.pc:packaging/lttng-ust-fast.pc.in
	LTTngUSTFastConfigVersion.cmake:packaging/LTTngUSTFastConfigVersion.cmake.in
	lttng-ust-ctl.pc:liblttng-ust-ctl/lttng-ust-ctl.pc.in
	lttng-ust-userspace-probe.pc:liblttng-ust-userspace-probe/lttng-ust-userspace-probe.pc.in
])
AC_OUTPUT
