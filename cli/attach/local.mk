libcli_a_SOURCES += \
	cli/attach/attach.c \
	cli/attach/holds.c \
	cli/attach/proc.c \
	cli/attach/space.c \
	cli/attach/target.c

if X86_64
libcli_a_SOURCES += \
	cli/attach/borrow-x86_64.c \
	cli/attach/safe.c \
	cli/attach/stub-x86_64.S
else
libcli_a_SOURCES += cli/attach/borrow-unsupported.c
endif
