liblttng_ust_la_SOURCES += \
	liblttng-ust/emit/commit.c \
	liblttng-ust/emit/deliver.c \
	liblttng-ust/emit/notify.c \
	liblttng-ust/emit/reshape.c \
	liblttng-ust/emit/shortcut.c \
	liblttng-ust/emit/spill.c \
	liblttng-ust/emit/stage.c \
	liblttng-ust/emit/try-commit.c

liblttng-ust/emit/try-commit.lo: override CFLAGS += $(HIT_PATH_CFLAGS)
