#include "binary/file.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "common/base/processor.h"

#define NOT_ELF "is not an ELF file, or is truncated"

static bool fits(const struct elf_file *file, uint64_t off, uint64_t count, size_t item_size)
{
	return off <= file->size && count <= (file->size - off) / item_size;
}

/* These return what is wrong with the file, or NULL. */
static const char *check_header(const struct elf_file *file)
{
	const Elf64_Ehdr *header = file->header;

	if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
		return NOT_ELF;
	if (header->e_machine != PROCESSOR_ELF_MACHINE || header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    header->e_ident[EI_DATA] != ELFDATA2LSB)
		return "is an ELF file for another processor";
	if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
		return "is an ELF file, but neither a program nor a shared library";
	if (!fits(file, header->e_phoff, header->e_phnum, sizeof(Elf64_Phdr)) ||
	    !fits(file, header->e_shoff, header->e_shnum ?: 1, sizeof(Elf64_Shdr)))
		return "is a truncated ELF file";
	if (header->e_phoff % sizeof(uint64_t) || header->e_shoff % sizeof(uint64_t))
		return "is a damaged ELF file";
	return header->e_shoff ? NULL : "is an ELF file without section headers";
}

static const char *find_tables(struct elf_file *file)
{
	file->segments = (const Elf64_Phdr *)(file->bytes + file->header->e_phoff);
	file->segment_count = file->header->e_phnum;
	file->sections = (const Elf64_Shdr *)(file->bytes + file->header->e_shoff);
	/* The first section holds a count that is too large for the header. */
	file->section_count = file->header->e_shnum ?: file->sections[0].sh_size;
	if (!fits(file, file->header->e_shoff, file->section_count, sizeof(Elf64_Shdr)))
		return "is a truncated ELF file";
	for (size_t i = 1; i < file->section_count; i++) {
		const Elf64_Shdr *section = &file->sections[i];

		if (section->sh_type != SHT_NOBITS &&
		    !fits(file, section->sh_offset, section->sh_size, 1))
			return "is a damaged or truncated ELF file";
	}
	if (file->section_count && file->sections[0].sh_type != SHT_NULL)
		return "is a damaged ELF file";
	return NULL;
}

int elf_file_map(struct elf_file *file, int fd, const char *path, struct probe_problem *problem)
{
	struct stat status;
	const char *fault;
	void *bytes;

	*file = (struct elf_file){0};
	if (fstat(fd, &status) || !S_ISREG(status.st_mode))
		return probe_fail(problem, -ENOEXEC, "%s is not a regular file", path);
	if ((size_t)status.st_size < sizeof(Elf64_Ehdr))
		return probe_fail(problem, -ENOEXEC, "%s " NOT_ELF, path);
	bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		return probe_fail(problem, -errno, "cannot read %s: %m", path);
	*file = (struct elf_file){.bytes = bytes, .size = status.st_size, .header = bytes};
	fault = check_header(file) ?: find_tables(file);
	if (!fault)
		return 0;
	elf_file_unmap(file);
	return probe_fail(problem, -ENOEXEC, "%s %s", path, fault);
}

void elf_file_unmap(struct elf_file *file)
{
	if (file->bytes)
		munmap((void *)file->bytes, file->size);
	*file = (struct elf_file){0};
}

/* NULL unless a whole string is there. */
static const char *string_at(const struct elf_file *file, size_t section_idx, uint64_t off)
{
	const Elf64_Shdr *table;
	const char *text;

	if (section_idx >= file->section_count)
		return NULL;
	table = &file->sections[section_idx];
	if (table->sh_type != SHT_STRTAB || off >= table->sh_size)
		return NULL;
	text = (const char *)file->bytes + table->sh_offset + off;
	return strnlen(text, table->sh_size - off) < table->sh_size - off ? text : NULL;
}

const Elf64_Shdr *elf_file_section(const struct elf_file *file, const char *name)
{
	const size_t names = file->header->e_shstrndx == SHN_XINDEX ? file->sections[0].sh_link
								    : file->header->e_shstrndx;

	for (size_t i = 1; i < file->section_count; i++) {
		const char *own = string_at(file, names, file->sections[i].sh_name);

		if (own && !strcmp(own, name))
			return &file->sections[i];
	}
	return NULL;
}

const char *elf_file_symbol(const struct elf_file *file, const Elf64_Shdr *section, size_t idx,
			    Elf64_Sym *symbol)
{
	if ((section->sh_type != SHT_SYMTAB && section->sh_type != SHT_DYNSYM) ||
	    idx >= section->sh_size / sizeof(*symbol))
		return NULL;
	memcpy(symbol, file->bytes + section->sh_offset + idx * sizeof(*symbol), sizeof(*symbol));
	return string_at(file, section->sh_link, symbol->st_name) ?: "";
}

bool elf_file_next_note(const struct elf_file *file, const Elf64_Shdr *section, size_t *off,
			struct elf_note *note)
{
	const size_t alignment = section->sh_addralign == 8 ? 8 : 4;
	const char *notes, *owner;
	Elf64_Nhdr header;
	size_t body_off;

	if (section->sh_type != SHT_NOTE || *off + sizeof(header) > section->sh_size)
		return false;
	notes = (const char *)file->bytes + section->sh_offset;
	memcpy(&header, notes + *off, sizeof(header));
	body_off = roundup(*off + sizeof(header) + header.n_namesz, alignment);
	if (body_off + header.n_descsz > section->sh_size)
		return false;
	owner = notes + *off + sizeof(header);
	*note = (struct elf_note){.type = header.n_type,
				  .owner = memchr(owner, 0, header.n_namesz) ? owner : "",
				  .body = notes + body_off,
				  .size = header.n_descsz};
	*off = roundup(body_off + header.n_descsz, alignment);
	return true;
}

const uint8_t *elf_file_build_id(const struct elf_file *file, size_t *size)
{
	struct elf_note note;

	for (size_t i = 1; i < file->section_count; i++) {
		for (size_t off = 0; elf_file_next_note(file, &file->sections[i], &off, &note);) {
			*size = note.size;
			if (note.type == NT_GNU_BUILD_ID && !strcmp(note.owner, ELF_NOTE_GNU))
				return (const uint8_t *)note.body;
		}
	}
	return NULL;
}

/* Goes by the program headers, as the loader does. */
bool elf_file_dynamic(const struct elf_file *file, int64_t tag, uint64_t *value)
{
	for (size_t i = 0; i < file->segment_count; i++) {
		const Elf64_Phdr *segment = &file->segments[i];
		Elf64_Dyn entry;

		if (segment->p_type != PT_DYNAMIC ||
		    !fits(file, segment->p_offset, segment->p_filesz, 1))
			continue;
		for (size_t off = 0; off + sizeof(entry) <= segment->p_filesz;
		     off += sizeof(entry)) {
			memcpy(&entry, file->bytes + segment->p_offset + off, sizeof(entry));
			if (entry.d_tag == DT_NULL)
				break;
			*value = entry.d_un.d_val;
			if (entry.d_tag == tag)
				return true;
		}
	}
	return false;
}

const char *elf_file_dynamic_text(const struct elf_file *file, int64_t tag)
{
	uint64_t off;

	for (size_t i = 1; i < file->section_count; i++) {
		if (file->sections[i].sh_type == SHT_DYNAMIC && elf_file_dynamic(file, tag, &off))
			return string_at(file, file->sections[i].sh_link, off);
	}
	return NULL;
}
