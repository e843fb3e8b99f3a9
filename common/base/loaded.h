/* Reading an ELF object that the loader has mapped. */
#ifndef COMMON_BASE_LOADED_H
#define COMMON_BASE_LOADED_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "common/base/compiler.h"

/* Whether one of the object's segments, with all these PF_* flags, holds all these bytes. */
static inline bool loaded_holds(const struct dl_phdr_info *object, uintptr_t address, size_t size,
				unsigned int flags)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && (segment->p_flags & flags) == flags &&
		    size <= segment->p_memsz &&
		    address - object->dlpi_addr - segment->p_vaddr <= segment->p_memsz - size)
			return true;
	}
	return false;
}

/* Where these bytes lie in the object's file, or -1. */
static inline off_t loaded_file_offset(const struct dl_phdr_info *object, uintptr_t address,
				       size_t size)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];
		const uint64_t off = address - object->dlpi_addr - segment->p_vaddr;

		if (segment->p_type == PT_LOAD && size <= segment->p_filesz &&
		    off <= segment->p_filesz - size)
			return (off_t)(segment->p_offset + off);
	}
	return -1;
}

/* The value of an entry of the object's dynamic section, or 0. */
static inline uint64_t loaded_dynamic(const struct dl_phdr_info *object, int64_t tag)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Dyn *entry =
			(const Elf64_Dyn *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);

		for (; object->dlpi_phdr[i].p_type == PT_DYNAMIC && entry->d_tag; entry++) {
			if (entry->d_tag == tag)
				return entry->d_un.d_val;
		}
	}
	return 0;
}

/* What such an entry points to, or NULL. The loader has relocated some of them and not others. */
static inline void *loaded_table(const struct dl_phdr_info *object, int64_t tag)
{
	const uintptr_t address = loaded_dynamic(object, tag);

	if (!address || loaded_holds(object, address, 1, PF_R))
		return (void *)address;
	return (void *)(object->dlpi_addr + address);
}

/* The table of DT_GNU_HASH. The symbols of one bucket lie in a row: its chain. */
struct gnu_hash {
	uint32_t bucket_count;
	uint32_t first_symbol;
	uint32_t filter_words;
	uint32_t filter_shift;
	uint64_t filter[]; /* then the buckets, then the chains */
};

static inline const uint32_t *gnu_hash_buckets(const struct gnu_hash *table)
{
	return (const uint32_t *)(table->filter + table->filter_words);
}

/* The first symbol of the chain that may hold this name, or 0. */
static inline uint32_t gnu_hash_first(const struct gnu_hash *table, const char *name)
{
	uint32_t hash = 5381;

	for (; *name; name++)
		hash = hash * 33 + (unsigned char)*name;
	return table->bucket_count ? gnu_hash_buckets(table)[hash % table->bucket_count] : 0;
}

/* The next symbol of a chain, or 0. */
static inline uint32_t gnu_hash_next(const struct gnu_hash *table, uint32_t idx)
{
	return gnu_hash_buckets(table)[table->bucket_count + idx - table->first_symbol] & 1
		       ? 0
		       : idx + 1;
}

/* Start with only `object` set. */
struct note_walk {
	const struct dl_phdr_info *object;
	size_t segment_idx;
	size_t off;
	/* The note that note_next() has reached. */
	uint32_t type;
	const char *content;
	size_t size;
};

static inline bool note_next_in(struct note_walk *walk, const Elf64_Phdr *segment,
				const char *owner)
{
	const char *notes = (const char *)(walk->object->dlpi_addr + segment->p_vaddr);
	const size_t alignment = segment->p_align == 8 ? 8 : 4;
	Elf64_Nhdr note;

	/* Tools that edit programs can leave a note's header pointing at nothing. */
	if (segment->p_type != PT_NOTE ||
	    !loaded_holds(walk->object, (uintptr_t)notes, segment->p_filesz, PF_R))
		return false;
	while (walk->off + sizeof(note) <= segment->p_filesz) {
		const size_t owner_off = walk->off + sizeof(note);
		size_t content_off;

		memcpy(&note, notes + walk->off, sizeof(note));
		content_off = round_up(owner_off + note.n_namesz, alignment);
		if (content_off + note.n_descsz > segment->p_filesz)
			break;
		walk->off = round_up(content_off + note.n_descsz, alignment);
		walk->type = note.n_type;
		walk->content = notes + content_off;
		walk->size = note.n_descsz;
		if (note.n_namesz == strlen(owner) + 1 &&
		    !memcmp(notes + owner_off, owner, note.n_namesz))
			return true;
	}
	return false;
}

/* Moves to the object's next note of this owner. False at the end. */
static inline bool note_next(struct note_walk *walk, const char *owner)
{
	for (; walk->segment_idx < walk->object->dlpi_phnum; walk->segment_idx++, walk->off = 0) {
		if (note_next_in(walk, &walk->object->dlpi_phdr[walk->segment_idx], owner))
			return true;
	}
	return false;
}

#endif
