# Every header under include/ is installed, so the folder itself is the list.
EXTRA_DIST += include/lttng

install-data-local:
	cd $(srcdir)/include && find lttng -name '*.h' | while read -r header; do \
		$(MKDIR_P) "$(DESTDIR)$(includedir)/$${header%/*}" && \
		$(INSTALL_DATA) "$$header" "$(DESTDIR)$(includedir)/$$header" || exit 1; \
	done

uninstall-local:
	cd $(srcdir)/include && find lttng -name '*.h' -exec rm -f "$(DESTDIR)$(includedir)/{}" ';'
