EXTRA_DIST += packaging

pkgconfig_DATA += lttng-ust-fast.pc

cmakedir = $(libdir)/cmake/LTTngUSTFast
cmake_DATA = LTTngUSTFastConfig.cmake LTTngUSTFastConfigVersion.cmake

markerdir = $(datadir)/lttng-ust
marker_DATA = lttng-marker.h

CLEANFILES += LTTngUSTFastConfig.cmake lttng-marker.h

LTTngUSTFastConfig.cmake: packaging/LTTngUSTFastConfig.cmake.in Makefile
	$(AM_V_GEN)sed \
		-e "s|[@]INCLUDE_FROM_LIB@|$$(realpath -ms --relative-to="$(libdir)" "$(includedir)")|" \
		-e "s|[@]DATA_FROM_LIB@|$$(realpath -ms --relative-to="$(libdir)" "$(datadir)")|" \
		$< >$@

lttng-marker.h: tools/join-header LICENSE include/lttng/ust-version.h \
		$(wildcard $(srcdir)/include/lttng/marker/*.h)
	$(AM_V_GEN)$(srcdir)/tools/join-header >$@.new && mv $@.new $@

# Links to our libraries alone, which `lttng-ust record` puts on its command's search path.
linksdir = $(libdir)/lttng-ust-fast

install-exec-hook:
	$(MKDIR_P) "$(DESTDIR)$(linksdir)"
	cd "$(DESTDIR)$(linksdir)" && for library in $(lib_LTLIBRARIES:.la=); do \
		for file in ../$$library.so ../$$library.so.[0-9]; do \
			test ! -e $$file || ln -sf $$file . || exit 1; \
		done; \
	done

uninstall-hook: uninstall-links
uninstall-links:
	rm -rf "$(DESTDIR)$(linksdir)"
