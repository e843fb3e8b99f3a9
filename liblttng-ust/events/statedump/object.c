/* Describing a loaded object from its program headers, and announcing it. */
#include "liblttng-ust/events/statedump/object.h"

#include <stdlib.h>
#include <sys/auxv.h>

#include "common/base/loaded.h"

static void measure(struct object *object, const struct dl_phdr_info *info)
{
	size_t page_size = getauxval(AT_PAGESZ);
	uintptr_t low = UINTPTR_MAX, high = 0;

	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = info->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD)
			continue;
		if (start < low) {
			low = start;
			object->first_mapping_end = round_up(start + segment->p_filesz, page_size);
		}
		if (start + segment->p_memsz > high)
			high = start + segment->p_memsz;
	}
	if (low > high)
		return;
	object->base = low;
	object->size = high - low;
}

struct object *object_create(const struct dl_phdr_info *info)
{
	const char *name = info->dlpi_name ? info->dlpi_name : "";
	size_t name_size = strlen(name) + 1;
	struct object *object = calloc(1, sizeof(*object) + name_size);

	if (!object)
		return NULL;
	memcpy(object->name, name, name_size);
	measure(object, info);
	object->is_vdso = object->base == getauxval(AT_SYSINFO_EHDR);
	if (object->is_vdso) {
		/* Readers skip an object of no size, and this one has no file to open. */
		object->size = 0;
		return object;
	}
	object->is_pic = info->dlpi_addr != 0;
	for (struct note_walk note = {.object = info};
	     !object->build_id_size && note_next(&note, ELF_NOTE_GNU);) {
		if (note.type == NT_GNU_BUILD_ID && note.size <= sizeof(object->build_id)) {
			object->build_id_size = note.size;
			memcpy(object->build_id, note.content, note.size);
		}
	}
	return object;
}

bool object_events_enabled(const struct object_events *events)
{
	return lttng_ust_event_enabled(events->summary) ||
	       lttng_ust_event_enabled(events->build_id) ||
	       lttng_ust_event_enabled(events->debug_link);
}

static void begin_with_base(struct builtin_payload *payload, const struct object *object)
{
	builtin_begin(payload);
	BUILTIN_PUT(payload, uintptr_t, object->base);
}

void object_announce(const struct object *object, const struct object_events *events,
		     const void *own, size_t own_size, const void *caller)
{
	struct builtin_payload payload;
	struct object_file file;

	if (!object_events_enabled(events))
		return;
	object_read_file(object, &file);
	if (lttng_ust_event_enabled(events->summary)) {
		begin_with_base(&payload, object);
		BUILTIN_PUT(&payload, uint64_t, object->size);
		builtin_put_bytes(&payload, own, own_size);
		builtin_put_string(&payload, file.path);
		if (events->has_is_pic)
			BUILTIN_PUT(&payload, uint8_t, object->is_pic);
		BUILTIN_PUT(&payload, uint8_t, object->build_id_size != 0);
		BUILTIN_PUT(&payload, uint8_t, file.debug_link[0] != '\0');
		builtin_commit(&payload, events->summary, caller);
	}
	if (object->build_id_size && lttng_ust_event_enabled(events->build_id)) {
		begin_with_base(&payload, object);
		BUILTIN_PUT(&payload, size_t, object->build_id_size);
		builtin_put_bytes(&payload, object->build_id, object->build_id_size);
		builtin_commit(&payload, events->build_id, caller);
	}
	if (file.debug_link[0] && lttng_ust_event_enabled(events->debug_link)) {
		begin_with_base(&payload, object);
		BUILTIN_PUT(&payload, uint32_t, file.debug_link_crc);
		builtin_put_string(&payload, file.debug_link);
		builtin_commit(&payload, events->debug_link, caller);
	}
}
