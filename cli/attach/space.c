#include "cli/attach/space.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/attach/proc.h"
#include "cli/base/allocate.h"
#include "common/base/loaded.h"

/* The other process may have made up its tables. */
#define MAX_CHAIN 4096
#define MAX_NOTE_BYTES 4096

bool space_read(const struct space *space, uint64_t address, void *bytes, size_t size)
{
	return pread(space->memory, bytes, size, (off_t)address) == (ssize_t)size;
}

bool space_write(const struct space *space, uint64_t address, const void *bytes, size_t size)
{
	return pwrite(space->memory, bytes, size, (off_t)address) == (ssize_t)size;
}

static const Elf64_Phdr *find_segment(const struct module *module, uint32_t type)
{
	for (size_t i = 0; i < module->segment_count; i++) {
		if (module->segments[i].p_type == type)
			return &module->segments[i];
	}
	return NULL;
}

static void add_module(struct space *space, uint64_t base, const char *path)
{
	struct module module = {.base = base};
	const Elf64_Phdr *first = NULL;
	Elf64_Ehdr header;

	if (!space_read(space, base, &header, sizeof(header)) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
		return;
	module.segment_count = header.e_phnum;
	module.sections_end = header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize;
	module.segments = must(calloc(module.segment_count + 1, sizeof(Elf64_Phdr)));
	if (space_read(space, base + header.e_phoff, module.segments,
		       module.segment_count * sizeof(Elf64_Phdr)))
		first = find_segment(&module, PT_LOAD);
	if (!first) {
		free(module.segments);
		return;
	}
	module.bias = base - (first->p_vaddr - first->p_offset);
	module.path = must(strdup(path));
	APPEND(space->modules, space->module_count, module);
}

/* A program may also map an ELF file as data. A loaded one has executable code. */
static void drop_unless_loaded(struct space *space, bool has_code)
{
	if (has_code)
		return;
	space->module_count--;
	free(space->modules[space->module_count].path);
	free(space->modules[space->module_count].segments);
}

/* Each line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static void read_maps(struct space *space, char *text)
{
	bool has_code = true;

	for (char *line; (line = strsep(&text, "\n")) && *line;) {
		struct region region = {.start = strtoull(line, &line, 16)};
		const char *permissions, *path;
		uint64_t offset;

		region.end = strtoull(line + 1, &line, 16);
		permissions = line + 1;
		offset = strtoull(permissions + 4, &line, 16);
		path = line + strcspn(line, "/[");
		APPEND(space->regions, space->region_count, region);
		if (!offset && permissions[0] == 'r' && permissions[3] == 'p' &&
		    ((*path == '/' && strncmp(path, "/dev/", 5) != 0) || !strcmp(path, "[vdso]")) &&
		    !space_module_at(space, region.start)) {
			size_t count;

			drop_unless_loaded(space, has_code);
			count = space->module_count;
			add_module(space, region.start, path);
			has_code = space->module_count == count;
		}
		if (!has_code && permissions[2] == 'x')
			has_code = !strcmp(path, space->modules[space->module_count - 1].path);
	}
	drop_unless_loaded(space, has_code);
}

int space_open(struct space *space, pid_t pid)
{
	char *path = format("/proc/%d/mem", pid), *maps;

	*space = (struct space){.memory = open(path, O_RDWR | O_CLOEXEC)};
	free(path);
	if (space->memory < 0)
		return -errno;
	maps = proc_text(pid, "maps");
	read_maps(space, maps);
	free(maps);
	return 0;
}

void space_close(struct space *space)
{
	for (size_t i = 0; i < space->module_count; i++) {
		free(space->modules[i].path);
		free(space->modules[i].segments);
	}
	free(space->modules);
	free(space->regions);
	if (space->memory >= 0)
		close(space->memory);
	*space = (struct space){.memory = -1};
}

const struct region *space_region_at(const struct space *space, uint64_t address)
{
	for (size_t i = 0; i < space->region_count; i++) {
		if (space->regions[i].start <= address && address < space->regions[i].end)
			return &space->regions[i];
	}
	return NULL;
}

const struct module *space_module_at(const struct space *space, uint64_t address)
{
	for (size_t i = 0; i < space->module_count; i++) {
		const struct module *module = &space->modules[i];
		const struct dl_phdr_info info = {.dlpi_addr = module->bias,
						  .dlpi_phdr = module->segments,
						  .dlpi_phnum = module->segment_count};

		if (loaded_holds(&info, address, 1, PF_X))
			return module;
	}
	return NULL;
}

bool module_is_named(const struct module *module, const char *prefix)
{
	return !strncmp(basename(module->path), prefix, strlen(prefix));
}

const struct module *space_module_named(const struct space *space, const char *prefix)
{
	for (size_t i = 0; i < space->module_count; i++) {
		if (module_is_named(&space->modules[i], prefix))
			return &space->modules[i];
	}
	return NULL;
}

/* The loader adds the bias to these entries, where it can write them. */
static uint64_t dynamic_address(const struct space *space, const struct module *module, int64_t tag)
{
	const Elf64_Phdr *segment = find_segment(module, PT_DYNAMIC);
	Elf64_Dyn entry;

	for (size_t i = 0; segment && i < MAX_CHAIN; i++) {
		if (!space_read(space, module->bias + segment->p_vaddr + i * sizeof(entry), &entry,
				sizeof(entry)) ||
		    entry.d_tag == DT_NULL)
			break;
		if (entry.d_tag == tag)
			return entry.d_un.d_ptr +
			       (entry.d_un.d_ptr < module->bias ? module->bias : 0);
	}
	return 0;
}

static uint32_t word_at(const struct space *space, uint64_t table, uint64_t idx)
{
	uint32_t word = 0;

	return space_read(space, table + idx * sizeof(word), &word, sizeof(word)) ? word : 0;
}

static uint64_t symbol_if_named(const struct space *space, const struct module *module,
				uint32_t idx, const char *name)
{
	char found[64];
	const size_t size = strlen(name) + 1;
	Elf64_Sym symbol;

	return size <= sizeof(found) &&
			       space_read(space,
					  dynamic_address(space, module, DT_SYMTAB) +
						  idx * sizeof(symbol),
					  &symbol, sizeof(symbol)) &&
			       symbol.st_shndx != SHN_UNDEF &&
			       space_read(space,
					  dynamic_address(space, module, DT_STRTAB) +
						  symbol.st_name,
					  found, size) &&
			       !memcmp(found, name, size)
		       ? module->bias + symbol.st_value
		       : 0;
}

/* The table has four words, a Bloom filter of 64-bit words, the buckets, and then the chains. */
uint64_t module_symbol(const struct space *space, const struct module *module, const char *name)
{
	const uint64_t table = dynamic_address(space, module, DT_GNU_HASH);
	const uint32_t bucket_count = table ? word_at(space, table, 0) : 0;
	const uint32_t first = word_at(space, table, 1);
	const uint64_t buckets = 4 + 2 * (uint64_t)word_at(space, table, 2);
	uint32_t hash = 5381, idx;

	for (const char *c = name; *c; c++)
		hash = hash * 33 + (unsigned char)*c;
	idx = bucket_count ? word_at(space, table, buckets + hash % bucket_count) : 0;
	for (int i = 0; idx && i < MAX_CHAIN; i++, idx++) {
		const uint32_t link = word_at(space, table, buckets + bucket_count + idx - first);
		const uint64_t address =
			(link | 1) == (hash | 1) ? symbol_if_named(space, module, idx, name) : 0;

		if (address || link & 1)
			return address;
	}
	return 0;
}

void module_build_id(const struct space *space, const struct module *module,
		     unsigned char id[BUILD_ID_SIZE])
{
	memset(id, 0, BUILD_ID_SIZE);
	for (size_t i = 0; i < module->segment_count; i++) {
		const Elf64_Phdr *notes = &module->segments[i];
		uint64_t copy[MAX_NOTE_BYTES / sizeof(uint64_t)];
		const Elf64_Phdr segments[] = {
			{.p_type = PT_LOAD, .p_flags = PF_R, .p_memsz = sizeof(copy)},
			{.p_type = PT_NOTE,
			 .p_filesz = notes->p_filesz,
			 .p_align = notes->p_align}};
		const struct dl_phdr_info info = {
			.dlpi_addr = (uintptr_t)copy, .dlpi_phdr = segments, .dlpi_phnum = 2};
		struct note_walk walk = {.object = &info};

		if (notes->p_type != PT_NOTE || notes->p_filesz > sizeof(copy) ||
		    !space_read(space, module->bias + notes->p_vaddr, copy, notes->p_filesz))
			continue;
		while (note_next(&walk, "GNU")) {
			if (walk.type == NT_GNU_BUILD_ID && walk.size <= BUILD_ID_SIZE)
				memcpy(id, walk.content, walk.size);
		}
	}
}

struct region module_slack(const struct module *module)
{
	uint64_t end = 0;

	for (size_t i = 0; i < module->segment_count; i++) {
		const Elf64_Phdr *segment = &module->segments[i];

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			end = module->bias + segment->p_vaddr + segment->p_memsz;
	}
	/* The kernel maps all of that file, and debuggers read its sections. */
	if (module_is_named(module, "[vdso]") && end < module->base + module->sections_end)
		end = module->base + module->sections_end;
	return (struct region){round_up(end, 16), round_up(end, getpagesize())};
}
