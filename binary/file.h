/*
 * The tables of an ELF file for this processor, read in place. libelf is not used, since it would
 * enter every probed program with its zlib, and displace the program's own copies.
 */
#ifndef BINARY_FILE_H
#define BINARY_FILE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "binary/problem.h"
#include "common/base/compiler.h"

/* Every section lies within the bytes. A segment may not. */
struct elf_file {
	const uint8_t *bytes;
	size_t size;
	const Elf64_Ehdr *header;
	const Elf64_Phdr *segments;
	size_t segment_count;
	const Elf64_Shdr *sections;
	size_t section_count;
};

struct elf_note {
	uint32_t type;
	const char *owner; /* empty if it is no string */
	const char *body;
	size_t size; /* of the body */
};

/* Keeps no descriptor. Returns 0, -ENOEXEC for a damaged or foreign file, or another -errno. */
int elf_file_map(struct elf_file *file, int fd, const char *path,
		 struct probe_problem *problem) MUST_CHECK;
void elf_file_unmap(struct elf_file *file);

/* NULL if there is none of that name. */
const Elf64_Shdr *elf_file_section(const struct elf_file *file, const char *name);

/* Returns the symbol's name. NULL past the end, or if the section holds no symbols. */
const char *elf_file_symbol(const struct elf_file *file, const Elf64_Shdr *section, size_t idx,
			    Elf64_Sym *symbol);

/* Reads the note at `*off`, which starts as 0, and moves on. False when no whole one is left. */
bool elf_file_next_note(const struct elf_file *file, const Elf64_Shdr *section, size_t *off,
			struct elf_note *note);

/* NULL if it has none. */
const uint8_t *elf_file_build_id(const struct elf_file *file, size_t *size);

/* Find an entry of the dynamic section. The second is for those that name a text, or gives NULL. */
bool elf_file_dynamic(const struct elf_file *file, int64_t tag, uint64_t *value);
const char *elf_file_dynamic_text(const struct elf_file *file, int64_t tag);

#endif
