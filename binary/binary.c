/* Reads the functions and SDT sites of an ELF file. */
#include "binary/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <libiberty/demangle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/array.h"

#if defined(__x86_64__)
#define NATIVE_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define NATIVE_MACHINE EM_AARCH64
#else
#define NATIVE_MACHINE EM_NONE
#endif

#define SDT_NOTE_TYPE 3
#define SDT_NOTE_OWNER "stapsdt"

struct symbol_table {
	Elf *elf;
	Elf_Data *data;
	size_t strings;
};

static struct symbol_table symbol_table(Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
	bool holds_symbols = header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM;

	return (struct symbol_table){elf, holds_symbols ? elf_getdata(section, NULL) : NULL,
				     header->sh_link};
}

/* Returns the symbol's name, or NULL past the end. */
static const char *symbol_at(const struct symbol_table *table, int index, GElf_Sym *symbol)
{
	const char *name;

	if (!table->data || !gelf_getsym(table->data, index, symbol))
		return NULL;
	name = elf_strptr(table->elf, table->strings, symbol->st_name);
	return name ? name : "";
}

/* The cold part of a function is reached by a jump, and is no function itself. */
static bool is_function(const GElf_Sym *symbol, const char *name)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	return (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol->st_shndx != SHN_UNDEF &&
	       *name && !strstr(name, ".cold") && !strchr(name, '@');
}

static int read_functions(struct probe_binary *binary, struct symbol_table table)
{
	const char *name;
	GElf_Sym symbol;

	for (int i = 0; (name = symbol_at(&table, i, &symbol)); i++) {
		if (!is_function(&symbol, name))
			continue;
		if (!ARRAY_GROW(binary->functions, binary->function_count))
			return -ENOMEM;
		binary->functions[binary->function_count++] =
			(struct probe_function){name, symbol.st_value, symbol.st_size,
						GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC};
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
	if (!ARRAY_GROW(binary->sites, binary->site_count))
		return -ENOMEM;
	/* A tool that moves the sections after linking does not update the notes. */
	shift = base && words[1] ? base - words[1] : 0;
	binary->sites[binary->site_count++] =
		(struct probe_sdt_site){strings[0], strings[1], strings[2], words[0] + shift,
					words[2] ? words[2] + shift : 0};
	return 0;
}

static int read_sites(struct probe_binary *binary, Elf_Scn *section, uint64_t base)
{
	Elf_Data *data = elf_getdata(section, NULL);
	size_t offset = 0, owner, body;
	GElf_Nhdr note;
	int error = 0;

	while (!error && data && (offset = gelf_getnote(data, offset, &note, &owner, &body))) {
		const char *bytes = data->d_buf;

		if (note.n_type == SDT_NOTE_TYPE && note.n_namesz == sizeof(SDT_NOTE_OWNER) &&
		    memcmp(bytes + owner, SDT_NOTE_OWNER, sizeof(SDT_NOTE_OWNER)) == 0)
			error = read_site(binary, bytes + body, note.n_descsz, base);
	}
	return error;
}

/* Goes by the program headers, as the loader does. */
bool probe_binary_dynamic(const struct probe_binary *binary, int64_t tag, uint64_t *value)
{
	Elf_Data *entries = NULL;
	GElf_Phdr segment;
	GElf_Dyn entry;

	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type == PT_DYNAMIC)
			entries = elf_getdata_rawchunk(binary->elf, (int64_t)segment.p_offset,
						       segment.p_filesz, ELF_T_DYN);
	}
	for (int i = 0; entries && gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++) {
		*value = entry.d_un.d_val;
		if (entry.d_tag == tag)
			return true;
	}
	return false;
}

const char *probe_binary_dynamic_text(const struct probe_binary *binary, int64_t tag)
{
	GElf_Shdr header;
	uint64_t off;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_DYNAMIC &&
		    probe_binary_dynamic(binary, tag, &off))
			return elf_strptr(binary->elf, header.sh_link, off);
	}
	return NULL;
}

/* Returns 0 when there is no such section. */
static uint64_t section_address(Elf *elf, const char *wanted)
{
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return 0;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *name = gelf_getshdr(section, &header)
					   ? elf_strptr(elf, names, header.sh_name)
					   : NULL;

		if (name && strcmp(name, wanted) == 0)
			return header.sh_addr;
	}
	return 0;
}

static bool fits(uint64_t offset, uint64_t size, uint64_t file_size)
{
	return offset <= file_size && size <= file_size - offset;
}

static int read_sections(struct probe_binary *binary, uint64_t file_size)
{
	uint64_t base = section_address(binary->elf, ".stapsdt.base");
	GElf_Shdr header;
	int error = 0;

	for (Elf_Scn *section = NULL; !error && (section = elf_nextscn(binary->elf, section));) {
		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_NOBITS &&
		     !fits(header.sh_offset, header.sh_size, file_size)))
			return -ENOEXEC;
		if (header.sh_type == SHT_NOTE)
			error = read_sites(binary, section, base);
		else
			error = read_functions(binary, symbol_table(binary->elf, section, &header));
	}
	sort_functions(binary);
	binary->soname = probe_binary_dynamic_text(binary, DT_SONAME);
	binary->is_go = section_address(binary->elf, ".go.buildinfo") != 0;
	return error;
}

/* Returns what is wrong with the file, or NULL. */
static const char *check_header(Elf *elf, GElf_Ehdr *header, uint64_t file_size)
{
	if (!elf || elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, header))
		return "is not an ELF file, or is truncated";
	if (header->e_machine != NATIVE_MACHINE || header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    header->e_ident[EI_DATA] != ELFDATA2LSB)
		return "is an ELF file for another processor";
	if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
		return "is an ELF file, but neither a program nor a shared library";
	if (!fits(header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize, file_size) ||
	    !fits(header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize, file_size))
		return "is a truncated ELF file";
	if (header->e_phoff % sizeof(uint64_t) || header->e_shoff % sizeof(uint64_t))
		return "is a damaged ELF file";
	if (!header->e_shoff)
		return "is an ELF file without section headers";
	return NULL;
}

static int read_file(struct probe_binary *binary, int fd, const char *path,
		     struct probe_problem *problem)
{
	struct stat status;
	GElf_Ehdr header;
	const char *fault;
	int error;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode))
		return probe_fail(problem, -ENOEXEC, "%s is not a regular file", path);
	elf_version(EV_CURRENT);
	binary->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	fault = check_header(binary->elf, &header, status.st_size);
	if (fault)
		return probe_fail(problem, -ENOEXEC, "%s %s", path, fault);
	binary->entry = header.e_entry;
	error = elf_cntl(binary->elf, ELF_C_FDREAD) ? -ENOMEM
						    : read_sections(binary, status.st_size);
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

int probe_binary_open(const char *path, struct probe_binary **binary, struct probe_problem *problem)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), error;

	*binary = NULL;
	if (fd < 0)
		return probe_fail(problem, -errno, "cannot open %s: %m", path);
	error = probe_binary_read(fd, path, binary, problem);
	close(fd);
	return error;
}

void probe_binary_close(struct probe_binary *binary)
{
	if (!binary)
		return;
	elf_end(binary->elf);
	free(binary->functions);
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
static void search_table(struct symbol_table table, const char *wanted, uint64_t site,
			 struct candidates *anywhere, struct candidates *same_file)
{
	struct candidates group = {0};
	bool holds_site = false;
	const char *name;
	GElf_Sym symbol;

	for (int i = 0; (name = symbol_at(&table, i, &symbol)); i++) {
		int type = GELF_ST_TYPE(symbol.st_info);

		if (type == STT_FILE || GELF_ST_BIND(symbol.st_info) != STB_LOCAL) {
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
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		if (gelf_getshdr(section, &header))
			search_table(symbol_table(binary->elf, section, &header), name, site,
				     &anywhere, &same_file);
	}
	best = same_file.count ? &same_file : &anywhere;
	*address = best->address;
	if (best->count == 1)
		return 0;
	return best->count ? -ENOTUNIQ : -ENOENT;
}

char *probe_demangle(const char *symbol)
{
	char *name = strncmp(symbol, "_Z", 2) ? NULL : cplus_demangle_v3(symbol, DMGL_NO_OPTS);
	const char *clone = strchr(symbol, '.');
	char *tag, *end, *whole;

	if (!name)
		return NULL;
	while ((tag = strstr(name, "[abi:")) && (end = strchr(tag, ']')))
		memmove(tag, end + 1, strlen(end + 1) + 1);
	if (!clone)
		return name;
	/* A clone takes other arguments than its original, so it must not share its name. */
	if (asprintf(&whole, "%s%s", name, clone) < 0)
		whole = NULL;
	free(name);
	return whole;
}
