EXTRA_DIST += doc

# Every page under doc/man/ is installed, under each name on its NAME line.
install-data-hook:
	$(srcdir)/tools/install-man install $(srcdir)/doc/man "$(DESTDIR)$(mandir)"

uninstall-hook:
	$(srcdir)/tools/install-man uninstall $(srcdir)/doc/man "$(DESTDIR)$(mandir)"
