# The helper libraries. Their events stay registered, so they are never unloaded.
HELPER_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 -Wl,-z,nodelete

# A preloaded helper precedes libc, while the tracer that it brings in follows. Those that can
# fire in a child of vfork() therefore carry the tracer's wrapper for it.
noinst_LTLIBRARIES += libvfork.la
libvfork_la_SOURCES = \
	liblttng-ust/vfork-finish.c \
	liblttng-ust/vfork.S

noinst_LTLIBRARIES += libhelper.la
libhelper_la_SOURCES = \
	liblttng-ust/preload/helper.c \
	liblttng-ust/preload/helper.h

lib_LTLIBRARIES += liblttng-ust-libc-wrapper.la
liblttng_ust_libc_wrapper_la_SOURCES = liblttng-ust/preload/libc.c
liblttng_ust_libc_wrapper_la_LIBADD = libhelper.la libvfork.la liblttng-ust.la
liblttng_ust_libc_wrapper_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-pthread-wrapper.la
liblttng_ust_pthread_wrapper_la_SOURCES = liblttng-ust/preload/pthread.c
liblttng_ust_pthread_wrapper_la_LIBADD = libhelper.la libvfork.la liblttng-ust.la
liblttng_ust_pthread_wrapper_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-dl.la
liblttng_ust_dl_la_SOURCES = \
	liblttng-ust/preload/dl-search.c \
	liblttng-ust/preload/dl-search.h \
	liblttng-ust/preload/dl.c
liblttng_ust_dl_la_LIBADD = libobject.la liblttng-ust.la
liblttng_ust_dl_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-cyg-profile.la
liblttng_ust_cyg_profile_la_SOURCES = \
	liblttng-ust/preload/cyg-profile.c \
	liblttng-ust/preload/cyg-profile.h
liblttng_ust_cyg_profile_la_LIBADD = libvfork.la liblttng-ust.la
liblttng_ust_cyg_profile_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-cyg-profile-fast.la
liblttng_ust_cyg_profile_fast_la_SOURCES = liblttng-ust/preload/cyg-profile-fast.c
liblttng_ust_cyg_profile_fast_la_LIBADD = libvfork.la liblttng-ust.la
liblttng_ust_cyg_profile_fast_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-python-agent.la
liblttng_ust_python_agent_la_SOURCES = liblttng-ust/preload/python-agent.c
liblttng_ust_python_agent_la_LIBADD = liblttng-ust.la
liblttng_ust_python_agent_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-fork.la
liblttng_ust_fork_la_SOURCES = liblttng-ust/preload/fork.c
liblttng_ust_fork_la_LIBADD = libvfork.la liblttng-ust.la
liblttng_ust_fork_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-fd.la
liblttng_ust_fd_la_SOURCES = liblttng-ust/preload/fd.c
liblttng_ust_fd_la_LDFLAGS = $(HELPER_LDFLAGS)
