#include "liblttng-ust-userspace-probe/attach/imports.h"

#include <string.h>

#include "common/base/libraries.h"
#include "common/base/loaded.h"
#include "liblttng-ust-userspace-probe/attach/files.h"

/* Of objects that pass a call on in a row. They might do so in a circle. */
#define MAX_DEPTH 4

struct import {
	uint64_t entry; /* first, for addresses_compare() */
	const char *name;
};

/* What is known of one object. The code is ours if the binary is. */
struct record {
	struct record *next;
	const struct object *object;
	struct probe_binary *binary;
	struct arch_code *code;
	struct import *imports; /* read when first needed */
	size_t import_count;
};

struct imports {
	struct import_judge judge;
	struct record *records;
	unsigned depth;
};

/* The address of the function, if this symbol defines one of that name, or 0. */
static uint64_t definition_at(const struct dl_phdr_info *object, size_t idx, const char *name)
{
	const Elf64_Sym *symbol = (const Elf64_Sym *)loaded_table(object, DT_SYMTAB) + idx;
	const char *strings = loaded_table(object, DT_STRTAB);

	return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
			       !strcmp(strings + symbol->st_name, name)
		       ? symbol->st_value
		       : 0;
}

/* By the GNU hash table. The older kind serves only to count the symbols. */
static uint64_t find_definition(const struct dl_phdr_info *object, const char *name)
{
	const struct gnu_hash *table = loaded_table(object, DT_GNU_HASH);
	const uint32_t *older = table ? NULL : loaded_table(object, DT_HASH);
	uint64_t address = 0;

	for (uint32_t idx = older ? older[1] : 0; idx && !address;)
		address = definition_at(object, --idx, name);
	for (uint32_t idx = table ? gnu_hash_first(table, name) : 0; idx && !address;
	     idx = gnu_hash_next(table, idx))
		address = definition_at(object, idx, name);
	return address;
}

static void read_imports(struct record *record, int64_t tag, int64_t size_tag)
{
	const struct dl_phdr_info object = object_info(record->object);
	const Elf64_Rela *relocations = loaded_table(&object, tag);
	const Elf64_Sym *symbols = loaded_table(&object, DT_SYMTAB);
	const char *strings = loaded_table(&object, DT_STRTAB);
	const size_t count = loaded_dynamic(&object, size_tag) / sizeof(*relocations);

	for (size_t i = 0; relocations && i < count; i++) {
		const size_t idx = ELF64_R_SYM(relocations[i].r_info);

		if (idx && ARRAY_GROW(record->imports, record->import_count))
			record->imports[record->import_count++] = (struct import){
				relocations[i].r_offset, strings + symbols[idx].st_name};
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

	while (record && record->code != code)
		record = record->next;
	if (record && !record->imports) {
		read_imports(record, DT_RELA, DT_RELASZ);
		read_imports(record, DT_JMPREL, DT_PLTRELSZ);
		if (record->imports)
			qsort(record->imports, record->import_count, sizeof(*import),
			      addresses_compare);
	}
	if (record && record->imports)
		import = bsearch(&entry, record->imports, record->import_count, sizeof(*import),
				 addresses_compare);
	return import ? import->name : NULL;
}

static struct arch_code *code_of(struct imports *imports, struct object *object)
{
	struct record *record = imports->records;
	struct probe_problem unused;

	while (record && record->object != object)
		record = record->next;
	if (!record && (record = add_record(imports, (struct record){.object = object})) &&
	    !files_read(object, &record->binary, &unused))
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
	for (struct object *object = objects_first(); name && object && !reads;
	     object = object->next) {
		const struct dl_phdr_info info = object_info(object);
		const uint64_t address = is_ours(object) ? 0 : find_definition(&info, name);
		struct arch_code *code = address ? code_of(imports, object) : NULL;

		reads = code && arch_code_reads_return_address(code, address, judge);
	}
	imports->depth--;
	return reads;
}

struct import_judge *imports_create(const struct object *object, struct arch_code *code)
{
	struct imports *imports = calloc(1, sizeof(*imports));

	if (!imports || !add_record(imports, (struct record){.object = object, .code = code})) {
		free(imports);
		return NULL;
	}
	imports->judge.reads_return_address = reads_return_address;
	return &imports->judge;
}

void imports_destroy(struct import_judge *judge)
{
	struct imports *imports = judge ? CONTAINER_OF(judge, struct imports, judge) : NULL;

	while (imports && imports->records) {
		struct record *record = imports->records;

		imports->records = record->next;
		if (record->binary)
			arch_code_destroy(record->code);
		probe_binary_close(record->binary);
		free(record->imports);
		free(record);
	}
	free(imports);
}
