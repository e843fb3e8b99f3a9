/* What a reader needs to find a loaded object's debugging information. */
#ifndef LIBLTTNG_UST_EVENTS_STATEDUMP_OBJECT_H
#define LIBLTTNG_UST_EVENTS_STATEDUMP_OBJECT_H

#include <limits.h>
#include <link.h>
#include <stdbool.h>

#include "liblttng-ust/events/builtin.h"

#define OBJECT_MAX_BUILD_ID 64

/* The part that comes from memory. It stays valid after the object is unloaded. */
struct object {
	struct object *next;
	uintptr_t base;
	uint64_t size;
	uintptr_t first_mapping_end;
	bool is_pic;
	bool spares_file; /* announcing it makes no system call, and so finds no debug link */
	bool is_vdso;
	size_t build_id_size; /* 0 without one */
	unsigned char build_id[OBJECT_MAX_BUILD_ID];
	char name[]; /* the loader's; empty for the program */
};

/* The part that comes from the file system. */
struct object_file {
	char path[PATH_MAX];
	char debug_link[NAME_MAX + 1]; /* empty without one */
	uint32_t debug_link_crc;
};

/* For free(). NULL without memory. The object must stay mapped during the call. */
struct object *object_create(const struct dl_phdr_info *info);

void object_read_file(const struct object *object, struct object_file *file);

#define OBJECT_BUILD_ID_FIELDS \
	FIELD_ADDRESS("baddr"), \
	{ \
		.name = "build_id", .kind = LTTNG_UST_KIND_SEQUENCE, .size = 1, \
		.length_size = sizeof(size_t), .flags = LTTNG_UST_FLAG_HEX \
	}
#define OBJECT_DEBUG_LINK_FIELDS \
	FIELD_ADDRESS("baddr"), FIELD_UNSIGNED("crc", uint32_t), FIELD_STRING("filename")
#define OBJECT_FIRST_FIELDS FIELD_ADDRESS("baddr"), FIELD_UNSIGNED("memsz", uint64_t)
#define OBJECT_LAST_FIELDS \
	FIELD_UNSIGNED("has_build_id", uint8_t), FIELD_UNSIGNED("has_debug_link", uint8_t)

/* The three events that announce an object. */
struct object_events {
	/* OBJECT_FIRST_FIELDS, the caller's own, "path", perhaps "is_pic", OBJECT_LAST_FIELDS. */
	const struct lttng_ust_event *summary;
	bool has_is_pic;
	const struct lttng_ust_event *build_id;
	const struct lttng_ust_event *debug_link;
};

bool object_events_enabled(const struct object_events *events);

/* `own` holds the caller's own fields of the summary. Reads no file unless an event is enabled. */
void object_announce(const struct object *object, const struct object_events *events,
		     const void *own, size_t own_size, const void *caller);

#endif
