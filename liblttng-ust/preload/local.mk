# The helper libraries. Their events stay registered, so they are never unloaded.
HELPER_LDFLAGS = $(LIBRARY_LDFLAGS) -version-info 1:0:0 -Wl,-z,nodelete
HELPER_LIBS = libwrappers.la liblttng-ust.la

noinst_LTLIBRARIES += libhelper.la
libhelper_la_SOURCES = liblttng-ust/preload/helper.c

lib_LTLIBRARIES += liblttng-ust-libc-wrapper.la
liblttng_ust_libc_wrapper_la_SOURCES = liblttng-ust/preload/libc.c
liblttng_ust_libc_wrapper_la_LIBADD = libhelper.la $(HELPER_LIBS)
liblttng_ust_libc_wrapper_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-pthread-wrapper.la
liblttng_ust_pthread_wrapper_la_SOURCES = liblttng-ust/preload/pthread.c
liblttng_ust_pthread_wrapper_la_LIBADD = libhelper.la $(HELPER_LIBS)
liblttng_ust_pthread_wrapper_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-dl.la
liblttng_ust_dl_la_SOURCES = liblttng-ust/preload/dl-search.c liblttng-ust/preload/dl.c
liblttng_ust_dl_la_LIBADD = libobject.la $(HELPER_LIBS)
liblttng_ust_dl_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-cyg-profile.la
liblttng_ust_cyg_profile_la_SOURCES = liblttng-ust/preload/cyg-profile.c
liblttng_ust_cyg_profile_la_LIBADD = $(HELPER_LIBS)
liblttng_ust_cyg_profile_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-cyg-profile-fast.la
liblttng_ust_cyg_profile_fast_la_SOURCES = liblttng-ust/preload/cyg-profile-fast.c
liblttng_ust_cyg_profile_fast_la_LIBADD = $(HELPER_LIBS)
liblttng_ust_cyg_profile_fast_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-python-agent.la
liblttng_ust_python_agent_la_SOURCES = liblttng-ust/preload/python-agent.c
liblttng_ust_python_agent_la_LIBADD = liblttng-ust.la
liblttng_ust_python_agent_la_LDFLAGS = $(HELPER_LDFLAGS)

# The tracer follows fork() unaided, so this holds only the wrappers.
lib_LTLIBRARIES += liblttng-ust-fork.la
liblttng_ust_fork_la_SOURCES =
liblttng_ust_fork_la_LIBADD = $(HELPER_LIBS)
liblttng_ust_fork_la_LDFLAGS = $(HELPER_LDFLAGS)

lib_LTLIBRARIES += liblttng-ust-fd.la
liblttng_ust_fd_la_SOURCES = liblttng-ust/preload/fd.c
liblttng_ust_fd_la_LDFLAGS = $(HELPER_LDFLAGS)

# Only the recorder preloads this one.
lib_LTLIBRARIES += liblttng-ust-exec.la
liblttng_ust_exec_la_SOURCES = liblttng-ust/preload/exec.c
liblttng_ust_exec_la_LIBADD = liblttng-ust.la
liblttng_ust_exec_la_LDFLAGS = $(HELPER_LDFLAGS)
