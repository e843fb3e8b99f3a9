/* Describing a loaded object from its program headers, and announcing it. */
#include "liblttng-ust/statedump/object.h"

#include <stdlib.h>
#include <sys/auxv.h>

static size_t round_up(size_t size, size_t alignment)
{
	return (size + alignment - 1) & ~(alignment - 1);
}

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

/* Tools that edit programs can leave a note's header pointing at nothing. */
static bool is_readable(const struct dl_phdr_info *info, const ElfW(Phdr) * part)
{
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) &&
		    part->p_vaddr >= segment->p_vaddr && part->p_filesz <= segment->p_filesz &&
		    part->p_vaddr - segment->p_vaddr <= segment->p_filesz - part->p_filesz)
			return true;
	}
	return false;
}

static void find_build_id(struct object *object, const unsigned char *notes, size_t size,
			  size_t alignment)
{
	size_t off = 0;
	ElfW(Nhdr) note;

	while (off + sizeof(note) <= size) {
		size_t name_off = off + sizeof(note), content_off;

		memcpy(&note, notes + off, sizeof(note));
		if (note.n_namesz > size - name_off)
			return;
		content_off = round_up(name_off + note.n_namesz, alignment);
		if (content_off > size || note.n_descsz > size - content_off)
			return;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    memcmp(notes + name_off, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) == 0 &&
		    note.n_descsz <= sizeof(object->build_id)) {
			object->build_id_size = note.n_descsz;
			memcpy(object->build_id, notes + content_off, note.n_descsz);
			return;
		}
		off = round_up(content_off + note.n_descsz, alignment);
	}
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
	for (size_t i = 0; i < info->dlpi_phnum && !object->build_id_size; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		const unsigned char *notes = (const void *)(info->dlpi_addr + segment->p_vaddr);

		if (segment->p_type == PT_NOTE && is_readable(info, segment))
			find_build_id(object, notes, segment->p_filesz,
				      segment->p_align == 8 ? 8 : 4);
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
