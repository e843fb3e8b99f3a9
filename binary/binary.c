/* Reads the functions and SDT sites of an ELF file. */
#include "binary/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/array.h"

#define SDT_NOTE_TYPE 3
#define SDT_NOTE_OWNER "stapsdt"

/* The cold part of a function is reached by a jump, and is no function itself. */
static bool is_function(const Elf64_Sym *symbol, const char *name)
{
	int type = ELF64_ST_TYPE(symbol->st_info);

	return (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol->st_shndx != SHN_UNDEF &&
	       *name && !strstr(name, ".cold") && !strchr(name, '@');
}

static int read_functions(struct probe_binary *binary, const Elf64_Shdr *section)
{
	const char *name;
	Elf64_Sym symbol;

	for (size_t i = 0; (name = elf_file_symbol(&binary->file, section, i, &symbol)); i++) {
		if (!is_function(&symbol, name))
			continue;
		if (!ARRAY_GROW(binary->functions, binary->function_count))
			return -ENOMEM;
		binary->functions[binary->function_count++] = (struct probe_function){
			name, symbol.st_value, symbol.st_size,
			ELF64_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC, false};
	}
	return 0;
}

static int compare_functions(const void *left, const void *right)
{
	const struct probe_function *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	return order ? order : (a->address > b->address) - (a->address < b->address);
}

/* An exported function is in both symbol tables. */
static void sort_functions(struct probe_binary *binary)
{
	struct probe_function *functions = binary->functions;
	size_t kept = 1;

	if (!binary->function_count)
		return;
	qsort(functions, binary->function_count, sizeof(*functions), compare_functions);
	for (size_t i = 1; i < binary->function_count; i++) {
		if (compare_functions(&functions[kept - 1], &functions[i]))
			functions[kept++] = functions[i];
	}
	binary->function_count = kept;
}

static bool is_in_code(const struct elf_file *file, uint64_t address)
{
	for (size_t i = 0; i < file->section_count; i++) {
		const Elf64_Shdr *section = &file->sections[i];

		if ((section->sh_flags & SHF_EXECINSTR) &&
		    address - section->sh_addr < section->sh_size)
			return true;
	}
	return false;
}

/* A note holds three addresses (site, base, semaphore), then three strings. */
static int read_site(struct probe_binary *binary, const char *note, size_t size, uint64_t base)
{
	const char *end = note + size, *strings[3];
	uint64_t words[3], shift;

	if (size < sizeof(words))
		return -ENOEXEC;
	memcpy(words, note, sizeof(words));
	note += sizeof(words);
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++) {
		strings[i] = note;
		note = memchr(note, 0, end - note);
		if (!note)
			return -ENOEXEC;
		note++;
	}
	/* A tool that moves the sections after linking does not update the notes. */
	shift = base && words[1] ? base - words[1] : 0;
	/* Linkers leave the notes of code that they discarded, with 0 or an offset as the address.
	 */
	if (!words[0] || !is_in_code(&binary->file, words[0] + shift))
		return 0;
	if (!ARRAY_GROW(binary->sites, binary->site_count))
		return -ENOMEM;
	binary->sites[binary->site_count++] =
		(struct probe_sdt_site){strings[0], strings[1], strings[2], words[0] + shift,
					words[2] ? words[2] + shift : 0};
	return 0;
}

static int read_sites(struct probe_binary *binary, const Elf64_Shdr *section, uint64_t base)
{
	struct elf_note note;
	int error = 0;

	for (size_t off = 0; !error && elf_file_next_note(&binary->file, section, &off, &note);) {
		if (note.type == SDT_NOTE_TYPE && !strcmp(note.owner, SDT_NOTE_OWNER))
			error = read_site(binary, note.body, note.size, base);
	}
	return error;
}

static int read_sections(struct probe_binary *binary)
{
	const struct elf_file *file = &binary->file;
	const Elf64_Shdr *base = elf_file_section(file, ".stapsdt.base");
	int error = 0;

	for (size_t i = 0; !error && i < file->section_count; i++)
		error = read_sites(binary, &file->sections[i], base ? base->sh_addr : 0)
				?: read_functions(binary, &file->sections[i]);
	sort_functions(binary);
	binary->soname = elf_file_dynamic_text(file, DT_SONAME);
	binary->is_go = elf_file_section(file, ".go.buildinfo");
	return error;
}

static int read_file(struct probe_binary *binary, int fd, const char *path,
		     struct probe_problem *problem)
{
	int error = elf_file_map(&binary->file, fd, path, problem);

	if (error)
		return error;
	binary->entry = binary->file.header->e_entry;
	error = read_sections(binary);
	if (error == -ENOEXEC)
		return probe_fail(problem, error, "%s is a damaged or truncated ELF file", path);
	return error ? probe_fail(problem, error, "cannot read %s: out of memory", path) : 0;
}

int probe_binary_read(int fd, const char *path, struct probe_binary **binary,
		      struct probe_problem *problem)
{
	int error;

	*binary = calloc(1, sizeof(**binary));
	error = *binary ? read_file(*binary, fd, path, problem)
			: probe_fail(problem, -ENOMEM, "cannot read %s: out of memory", path);
	if (error) {
		probe_binary_close(*binary);
		*binary = NULL;
	}
	return error;
}

static int open_file(const char *path, struct probe_problem *problem)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	return fd < 0 ? probe_fail(problem, -errno, "cannot open %s: %m", path) : fd;
}

int probe_binary_check(const char *path, struct probe_problem *problem)
{
	int fd = open_file(path, problem), error;
	struct elf_file file;

	if (fd < 0)
		return fd;
	error = elf_file_map(&file, fd, path, problem);
	elf_file_unmap(&file);
	close(fd);
	return error;
}

int probe_binary_open(const char *path, struct probe_binary **binary, struct probe_problem *problem)
{
	int fd = open_file(path, problem), error;

	*binary = NULL;
	if (fd < 0)
		return fd;
	error = probe_binary_read(fd, path, binary, problem);
	close(fd);
	return error;
}

int probe_binary_adopt(struct probe_binary *binary, struct probe_binary *debug)
{
	const size_t own_count = binary->function_count;

	binary->debug = debug;
	for (size_t i = 0; i < debug->function_count; i++) {
		debug->functions[i].is_adopted = true;
		if (own_count && bsearch(&debug->functions[i], binary->functions, own_count,
					 sizeof(*binary->functions), compare_functions))
			continue;
		if (!ARRAY_GROW(binary->functions, binary->function_count))
			return -ENOMEM;
		binary->functions[binary->function_count++] = debug->functions[i];
	}
	sort_functions(binary);
	return 0;
}

void probe_binary_close(struct probe_binary *binary)
{
	if (!binary)
		return;
	elf_file_unmap(&binary->file);
	probe_binary_close(binary->debug);
	free(binary->functions);
	for (struct probe_key *key = binary->keys; key && key->function; key++) {
		free(key->demangled);
		free(key->plain);
	}
	free(binary->keys);
	free(binary->sites);
	free(binary);
}

struct candidates {
	uint64_t address;
	unsigned count;
};

static void add_candidate(struct candidates *candidates, uint64_t address)
{
	candidates->count += !candidates->count || candidates->address != address;
	candidates->address = address;
}

/*
 * Local symbols follow the STT_FILE symbol of their source file. So when the site lies in a local
 * function, a local variable of the same group is the one that its source meant.
 */
static void search_table(const struct probe_binary *binary, const Elf64_Shdr *section,
			 const char *wanted, uint64_t site, struct candidates *anywhere,
			 struct candidates *same_file)
{
	struct candidates group = {0};
	bool holds_site = false;
	const char *name;
	Elf64_Sym symbol;

	for (size_t i = 0; (name = elf_file_symbol(&binary->file, section, i, &symbol)); i++) {
		int type = ELF64_ST_TYPE(symbol.st_info);

		if (type == STT_FILE || ELF64_ST_BIND(symbol.st_info) != STB_LOCAL) {
			group.count = 0;
			holds_site = false;
		}
		holds_site |= type == STT_FUNC && site - symbol.st_value < symbol.st_size;
		if (symbol.st_shndx != SHN_UNDEF && type != STT_FILE && strcmp(name, wanted) == 0) {
			add_candidate(anywhere, symbol.st_value);
			add_candidate(&group, symbol.st_value);
		}
		if (holds_site && group.count)
			*same_file = group;
	}
}

int probe_binary_find_symbol(const struct probe_binary *binary, const char *name, uint64_t site,
			     uint64_t *address)
{
	struct candidates anywhere = {0}, same_file = {0}, *best;

	for (size_t i = 0; i < binary->file.section_count; i++)
		search_table(binary, &binary->file.sections[i], name, site, &anywhere, &same_file);
	best = same_file.count ? &same_file : &anywhere;
	*address = best->address;
	if (best->count == 1)
		return 0;
	return best->count ? -ENOTUNIQ : -ENOENT;
}
