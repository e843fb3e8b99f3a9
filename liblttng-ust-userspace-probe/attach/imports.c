#include "liblttng-ust-userspace-probe/attach/imports.h"

#include <string.h>

#include "common/base/libraries.h"

/* Of objects that pass a call on in a row. They might do so in a circle. */
#define MAX_DEPTH 4

struct import {
	uint64_t entry; /* first, for addresses_compare() */
	const char *name;
};

/* The code of one object, or what one code imports. */
struct record {
	struct record *next;
	const struct object *object;
	struct probe_binary *binary;
	struct arch_code *code;
	const struct arch_code *importer;
	struct import *imports;
	size_t import_count;
};

struct imports {
	struct import_judge judge;
	struct record *records;
	unsigned depth;
};

/* In memory, the loader has added the bias to most addresses of the dynamic section. */
static const uint8_t *table_of(const struct image *image, int64_t tag, uint64_t off, size_t least)
{
	uint64_t address = image_dynamic(image, tag);
	size_t size;
	const uint8_t *bytes =
		image_at(image, address + off - (address >= image->bias ? image->bias : 0), &size);

	return address && size >= least ? bytes : NULL;
}

static const char *symbol_at(const struct image *image, uint64_t index, Elf64_Sym *symbol)
{
	const uint8_t *bytes = table_of(image, DT_SYMTAB, index * sizeof(*symbol), sizeof(*symbol));

	if (!bytes)
		return NULL;
	memcpy(symbol, bytes, sizeof(*symbol));
	return (const char *)table_of(image, DT_STRTAB, symbol->st_name, 1);
}

/* The address of the function, if this symbol defines one of that name, or 0. */
static uint64_t definition_at(const struct image *image, uint64_t index, const char *name)
{
	Elf64_Sym symbol;
	const char *found = symbol_at(image, index, &symbol);

	return found && symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
			       !strcmp(found, name)
		       ? symbol.st_value
		       : 0;
}

static uint32_t word_of(const struct image *image, int64_t tag, uint64_t index)
{
	const uint8_t *bytes = table_of(image, tag, index * sizeof(uint32_t), sizeof(uint32_t));
	uint32_t word = 0;

	if (bytes)
		memcpy(&word, bytes, sizeof(word));
	return word;
}

/* By the GNU hash table. The older kind serves only to count the symbols. */
static uint64_t find_definition(const struct image *image, const char *name)
{
	uint32_t buckets = word_of(image, DT_GNU_HASH, 0), hash = 5381, index, link = 0;
	uint64_t first_bucket = 4 + 2 * (uint64_t)word_of(image, DT_GNU_HASH, 2), address = 0;
	uint64_t chains = first_bucket + buckets - word_of(image, DT_GNU_HASH, 1);

	for (index = buckets ? 0 : word_of(image, DT_HASH, 1); index && !address;)
		address = definition_at(image, --index, name);
	if (!buckets)
		return address;
	for (const char *c = name; *c; c++)
		hash = hash * 33 + (unsigned char)*c;
	for (index = word_of(image, DT_GNU_HASH, first_bucket + hash % buckets);
	     index && !address && !(link & 1); index++) {
		link = word_of(image, DT_GNU_HASH, chains + index) ?: 1;
		address = (link | 1) == (hash | 1) ? definition_at(image, index, name) : 0;
	}
	return address;
}

static void read_imports(struct record *record, int64_t tag, int64_t size_tag)
{
	const struct image *image = arch_code_image(record->importer);
	uint64_t size = image_dynamic(image, size_tag);
	const uint8_t *table = table_of(image, tag, 0, size);
	Elf64_Rela relocation;
	Elf64_Sym symbol;

	for (size_t off = 0; table && off + sizeof(relocation) <= size; off += sizeof(relocation)) {
		const char *name;

		memcpy(&relocation, table + off, sizeof(relocation));
		name = ELF64_R_SYM(relocation.r_info)
			       ? symbol_at(image, ELF64_R_SYM(relocation.r_info), &symbol)
			       : NULL;
		if (name && ARRAY_GROW(record->imports, record->import_count))
			record->imports[record->import_count++] =
				(struct import){relocation.r_offset, name};
	}
}

static struct record *add_record(struct imports *imports, struct record model)
{
	struct record *record = malloc(sizeof(*record));

	if (record) {
		*record = model;
		record->next = imports->records;
		imports->records = record;
	}
	return record;
}

static const char *name_of_entry(struct imports *imports, const struct arch_code *code,
				 uint64_t entry)
{
	struct record *record = imports->records;
	const struct import *import = NULL;

	while (record && record->importer != code)
		record = record->next;
	if (!record && (record = add_record(imports, (struct record){.importer = code}))) {
		read_imports(record, DT_RELA, DT_RELASZ);
		read_imports(record, DT_JMPREL, DT_PLTRELSZ);
		if (record->import_count)
			qsort(record->imports, record->import_count, sizeof(*import),
			      addresses_compare);
	}
	if (record && record->import_count)
		import = bsearch(&entry, record->imports, record->import_count, sizeof(*import),
				 addresses_compare);
	return import ? import->name : NULL;
}

static struct arch_code *code_of(struct imports *imports, const struct object *object)
{
	struct record *record = imports->records;
	struct probe_problem unused;

	while (record && record->object != object)
		record = record->next;
	if (!record && (record = add_record(imports, (struct record){.object = object})) &&
	    !object_open(object, &record->binary, &unused))
		record->code = arch_code_create(record->binary);
	return record ? record->code : NULL;
}

/* Our wrappers of the allocator and the like use the address only for the `ip` context. */
static bool is_ours(const struct object *object)
{
	return !strncmp(basename(object->path), TRACER_LIBRARY, strlen("liblttng-ust"));
}

/* Any definition may be the one that is bound, or that an interposer passes the call to. */
static bool reads_return_address(struct import_judge *judge, const struct arch_code *importer,
				 uint64_t entry)
{
	struct imports *imports = CONTAINER_OF(judge, struct imports, judge);
	const char *name =
		imports->depth < MAX_DEPTH ? name_of_entry(imports, importer, entry) : NULL;
	bool reads = false;

	imports->depth++;
	for (const struct object *object = objects_first(); name && object && !reads;
	     object = object->next) {
		struct arch_code *code;
		struct image image;
		uint64_t address;

		image_init_loaded(&image, object->bias, object->segments, object->segment_count);
		address = is_ours(object) ? 0 : find_definition(&image, name);
		code = address ? code_of(imports, object) : NULL;
		reads = code && arch_code_reads_return_address(code, address, judge);
	}
	imports->depth--;
	return reads;
}

struct import_judge *imports_create(void)
{
	struct imports *imports = calloc(1, sizeof(*imports));

	if (!imports)
		return NULL;
	imports->judge.reads_return_address = reads_return_address;
	return &imports->judge;
}

void imports_destroy(struct import_judge *judge)
{
	struct imports *imports = judge ? CONTAINER_OF(judge, struct imports, judge) : NULL;

	while (imports && imports->records) {
		struct record *record = imports->records;

		imports->records = record->next;
		arch_code_destroy(record->code);
		probe_binary_close(record->binary);
		free(record->imports);
		free(record);
	}
	free(imports);
}
