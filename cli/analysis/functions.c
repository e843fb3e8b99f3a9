#include "cli/analysis/functions.h"

#include <inttypes.h>

#include "binary/name.h"
#include "cli/base/message.h"
#include "cli/debug/file.h"

#define CACHE_BITS 12
#define MAX_BUILD_ID_SIZE 64

/* A file that was loaded. It is read when the first of its functions needs a name. */
struct file {
	const char *path;
	bool was_read;
	struct probe_binary *binary;
	const struct probe_function **by_address;
};

struct mapping {
	uint64_t address;
	uint64_t size;
	bool is_moved; /* from the addresses in the file */
	struct file *file;
	unsigned char build_id[MAX_BUILD_ID_SIZE];
	size_t build_id_size;
};

struct memory {
	struct mapping *mappings; /* oldest first */
	size_t count;
};

struct place {
	const struct process *process;
	uint64_t address;
};

struct answer {
	struct place place;
	struct span_kind *kind;
	uint64_t era; /* in which it was found */
};

struct named {
	struct span_kind *kind;
	const struct file *file; /* of the first function with the name */
	uint64_t offset;
};

struct functions {
	struct span_kinds *kinds;
	struct map files;    /* by path */
	struct map memories; /* by process */
	struct map names;    /* of struct named */
	struct map answers;  /* by place */
	uint64_t era;        /* how many mappings have been learnt */
	bool has_namesakes;
	struct answer *cache[1 << CACHE_BITS];
};

struct functions *functions_create(struct span_kinds *kinds)
{
	struct functions *functions = must(calloc(1, sizeof(*functions)));

	functions->kinds = kinds;
	functions->files.record_size = sizeof(struct file);
	functions->memories.record_size = sizeof(struct memory);
	functions->names.record_size = sizeof(struct named);
	functions->answers.record_size = sizeof(struct answer);
	return functions;
}

void functions_destroy(struct functions *functions)
{
	for (size_t i = 0; i < functions->files.count; i++) {
		struct file *file = functions->files.records[i];

		if (file->binary)
			probe_binary_close(file->binary);
		free(file->by_address);
	}
	for (size_t i = 0; i < functions->memories.count; i++)
		free(((struct memory *)functions->memories.records[i])->mappings);
	map_fini(&functions->files);
	map_fini(&functions->memories);
	map_fini(&functions->names);
	map_fini(&functions->answers);
	free(functions);
}

/* It has no shape if the event lacks it. */
static struct value field(const struct record *record, const char *name)
{
	const int idx = shape_member(record->payload.shape, name);

	return idx < 0 ? (struct value){0} : value_member(record->payload, idx);
}

static uint64_t number(const struct record *record, const char *name, uint64_t otherwise)
{
	const struct value value = field(record, name);

	return value.shape && shape_is_integer(value.shape) ? (uint64_t)value_integer(value)
							    : otherwise;
}

static void learn_build_id(struct memory *memory, uint64_t address, struct value id)
{
	struct mapping *mapping = memory->mappings + memory->count;

	while (mapping > memory->mappings && mapping[-1].address != address)
		mapping--;
	if (mapping == memory->mappings || id.shape->kind != SHAPE_SEQUENCE ||
	    !shape_is_integer(id.shape->children) || value_length(id) > MAX_BUILD_ID_SIZE)
		return;
	mapping[-1].build_id_size = value_length(id);
	for (size_t i = 0; i < mapping[-1].build_id_size; i++)
		mapping[-1].build_id[i] = (unsigned char)value_integer(value_element(id, i));
}

/* A program that loads and unloads without end reuses its addresses. */
static void forget_mapping_at(struct memory *memory, uint64_t address)
{
	size_t kept = 0;

	for (size_t i = 0; i < memory->count; i++) {
		if (memory->mappings[i].address != address)
			memory->mappings[kept++] = memory->mappings[i];
	}
	memory->count = kept;
}

void functions_learn(struct functions *functions, const struct record *record)
{
	const struct process *process = record->thread->process;
	const struct value path = field(record, "path"), build_id = field(record, "build_id");
	const uint64_t address = number(record, "baddr", 0);
	struct memory *memory = map_find(&functions->memories, &process, sizeof(process))
					?: map_add(&functions->memories, &process, sizeof(process));
	struct file *file;
	const char *text;
	size_t length;

	if (build_id.shape)
		learn_build_id(memory, address, build_id);
	if (!path.shape || path.shape->kind != SHAPE_STRING)
		return;
	text = value_string(path, &length);
	file = map_find(&functions->files, text, length)
		       ?: map_add(&functions->files, text, length);
	file->path = map_key(&functions->files, file);
	forget_mapping_at(memory, address);
	APPEND(memory->mappings, memory->count,
	       (struct mapping){.address = address,
				.size = number(record, "memsz", 0),
				.is_moved = number(record, "is_pic", 1),
				.file = file});
	functions->era++;
}

static const struct mapping *find_in(const struct memory *memory, uint64_t address)
{
	for (size_t i = memory ? memory->count : 0; i--;) {
		if (address - memory->mappings[i].address < memory->mappings[i].size)
			return &memory->mappings[i];
	}
	return NULL;
}

/* A forked child that dumped no state has the memory of some process before it. */
static const struct mapping *find_mapping(const struct functions *functions,
					  const struct process *process, uint64_t address)
{
	const struct memory *own = map_find(&functions->memories, &process, sizeof(process));
	const struct mapping *mapping = find_in(own, address);

	for (size_t i = own ? 0 : functions->memories.count; !mapping && i--;)
		mapping = find_in(functions->memories.records[i], address);
	return mapping;
}

static int compare_functions(const void *left, const void *right)
{
	const struct probe_function *a = *(const struct probe_function *const *)left;
	const struct probe_function *b = *(const struct probe_function *const *)right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return probe_compare_plainness(a->name, b->name);
}

static bool is_same_build(const struct mapping *mapping)
{
	size_t size;
	const unsigned char *id = elf_file_build_id(&mapping->file->binary->file, &size);

	return !mapping->build_id_size ||
	       (id && size == mapping->build_id_size && !memcmp(id, mapping->build_id, size));
}

static void read_file(struct file *file)
{
	struct probe_problem problem;
	size_t count;

	file->was_read = true;
	if (probe_binary_open(file->path, &file->binary, &problem)) {
		file->binary = NULL;
		cli_message_once("the functions of %s have no names: %s", file->path, problem.text);
		return;
	}
	debug_file_close(debug_file_open(file->binary, file->path, -1));
	count = file->binary->function_count;
	file->by_address = must(calloc(count + 1, sizeof(*file->by_address)));
	for (size_t i = 0; i < count; i++)
		file->by_address[i] = &file->binary->functions[i];
	qsort(file->by_address, count, sizeof(*file->by_address), compare_functions);
}

static const char *find_symbol(const struct mapping *mapping, uint64_t address)
{
	struct file *file = mapping->file;
	size_t low = 0, high;

	if (!file->was_read)
		read_file(file);
	if (!file->binary)
		return NULL;
	if (!is_same_build(mapping)) {
		cli_message_once("%s has changed since it was traced, so its functions have no "
				 "names",
				 file->path);
		return NULL;
	}
	for (high = file->binary->function_count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (file->by_address[middle]->address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low < file->binary->function_count && file->by_address[low]->address == address
		       ? file->by_address[low]->name
		       : NULL;
}

static char *name_at(const struct mapping *mapping, uint64_t address)
{
	const char *symbol;

	if (!mapping)
		return format("0x%" PRIx64, address);
	address -= mapping->is_moved ? mapping->address : 0;
	symbol = find_symbol(mapping, address);
	if (!symbol)
		return format("%s:0x%" PRIx64, basename(mapping->file->path), address);
	return probe_demangle(symbol) ?: must(strdup(symbol));
}

static struct span_kind *look_up(struct functions *functions, const struct span_kind *events,
				 const struct process *process, uint64_t address)
{
	const struct mapping *mapping = find_mapping(functions, process, address);
	const struct file *file = mapping ? mapping->file : NULL;
	const uint64_t offset = address - (mapping ? mapping->address : 0);
	char *name = name_at(mapping, address);
	struct named *named = map_find(&functions->names, name, strlen(name));

	if (!named) {
		named = map_add(&functions->names, name, strlen(name));
		*named = (struct named){span_kinds_add(functions->kinds, name, events->begin_name,
						       events->end_name),
					file, offset};
		return named->kind;
	}
	if ((named->file != file || named->offset != offset) && !functions->has_namesakes) {
		functions->has_namesakes = true;
		cli_message_once("functions that share a name, such as %s, are counted together",
				 name);
	}
	free(name);
	return named->kind;
}

struct span_kind *functions_kind(struct functions *functions, const struct span_kind *events,
				 const struct process *process, uint64_t address)
{
	const struct place place = {process, address};
	const uint64_t bits = (address + (uintptr_t)process) * UINT64_C(0x9e3779b97f4a7c15);
	struct answer **cached = &functions->cache[bits >> (64 - CACHE_BITS)], *answer = *cached;

	if (!answer || answer->place.process != process || answer->place.address != address) {
		answer = *cached = map_find(&functions->answers, &place, sizeof(place))
					   ?: map_add(&functions->answers, &place, sizeof(place));
		answer->place = place;
	}
	if (!answer->kind || answer->era != functions->era) {
		answer->kind = look_up(functions, events, process, address);
		answer->era = functions->era;
	}
	return answer->kind;
}
