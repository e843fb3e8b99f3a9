# A library takes all of each archive that it names, so the two ends have one each.
noinst_LTLIBRARIES += libbase.la libcommon.la libwriter.la libreader.la
libbase_la_SOURCES = \
	common/base/ancestry.c \
	common/base/arena.c \
	common/base/buffer.c \
	common/base/distance.c \
	common/base/pattern.c \
	common/base/sealed.c \
	common/ctf/names.c \
	common/wire/buffer.c
libcommon_la_SOURCES = \
	common/filter/check.c \
	common/filter/decode.c \
	common/filter/evaluate.c \
	common/filter/trail.c \
	common/marker/fields.c \
	common/marker/format.c \
	common/marker/uri.c \
	common/ring/crash.c \
	common/ring/file.c \
	common/ring/packet.c \
	common/ring/pin.c \
	common/ring/seal.c \
	common/schema/contexts.c \
	common/schema/dynamic.c \
	common/schema/flatten.c \
	common/schema/layout.c \
	common/schema/schema.c \
	common/trigger/counter.c \
	common/trigger/queue.c \
	common/wire/error.c \
	common/wire/fields.c \
	common/wire/socket.c
libcommon_la_LIBADD = libbase.la
libwriter_la_SOURCES = \
	common/ring/append.c \
	common/ring/rseq.c \
	common/ring/write.c \
	common/ring/writer.c
libreader_la_SOURCES = \
	common/ring/fence.c \
	common/ring/reader.c \
	common/schema/steps.c \
	common/wire/fields-read.c
