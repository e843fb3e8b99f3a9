#include "liblttng-ust-userspace-probe/hit/callers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"

/* No call lies further into the destructor that the compiler adds to each object. */
#define START_FILE_REACH 48

/* This much code without unwind tables was not written by hand. */
#define LARGE_STRETCH 16384

/* How far before a call a runtime is taken to say where its stack ends. */
#define CALL_SEQUENCE 256

enum tables {
	TABLES_UNKNOWN,
	TABLES_ABSENT,
	TABLES_PRESENT,
};

/* ORDER(callers): `first`, `is_loaded` and `listed` are stored with release once all is filled. */
struct callers {
	struct callers *next;
	uintptr_t start;
	uintptr_t end;
	bool is_loaded;
	enum tables tables;
	struct image image;
	const struct addresses *listed;
};

struct question {
	struct callers *callers;
	uint64_t address; /* in the file */
	bool is_accepted;
};

static struct callers *first;

struct callers *callers_add(uintptr_t bias, const Elf64_Phdr *segments, size_t count)
{
	struct callers model = {.next = first, .start = UINTPTR_MAX}, *callers = first;

	for (size_t i = 0; i < count; i++) {
		if (segments[i].p_type != PT_LOAD || !(segments[i].p_flags & PF_X))
			continue;
		model.start = MIN(model.start, bias + segments[i].p_vaddr);
		model.end = MAX(model.end, bias + segments[i].p_vaddr + segments[i].p_memsz);
	}
	while (callers &&
	       (callers->is_loaded || callers->start != model.start || callers->end != model.end))
		callers = callers->next;
	if (!callers) {
		callers = malloc(sizeof(*callers));
		if (!callers)
			return NULL;
		*callers = model;
		__atomic_store_n(&first, callers, __ATOMIC_RELEASE);
	}
	image_init_loaded(&callers->image, bias, segments, count);
	callers->tables = TABLES_UNKNOWN;
	__atomic_store_n(&callers->is_loaded, true, __ATOMIC_RELEASE);
	return callers;
}

/* The object is unmapped, so no call from it can be in progress. */
void callers_remove(struct callers *callers)
{
	__atomic_store_n(&callers->is_loaded, false, __ATOMIC_RELAXED);
	if (callers->listed)
		free(callers->listed->items);
	free((void *)callers->listed);
	callers->listed = NULL;
}

void callers_set_listed(struct callers *callers, struct addresses listed)
{
	struct addresses *copy = listed.count && !callers->listed ? malloc(sizeof(*copy)) : NULL;

	if (!copy) {
		free(listed.items);
		return;
	}
	*copy = listed;
	__atomic_store_n(&callers->listed, copy, __ATOMIC_RELEASE);
}

/* That destructor has no unwind table in any object, and calls __cxa_finalize(). */
static bool is_in_start_file(const struct image *image, uint64_t address)
{
	size_t size;
	const uint8_t *slot = image_at(image, image_dynamic(image, DT_FINI_ARRAY), &size);
	uintptr_t destructor;

	size = MIN(size, image_dynamic(image, DT_FINI_ARRAYSZ));
	for (size_t off = 0; off + sizeof(destructor) <= size; off += sizeof(destructor)) {
		memcpy(&destructor, slot + off, sizeof(destructor));
		if (image->bias + address - destructor < START_FILE_REACH)
			return true;
	}
	return false;
}

static bool has_tables(struct callers *callers)
{
	enum tables tables = __atomic_load_n(&callers->tables, __ATOMIC_RELAXED);

	if (tables == TABLES_UNKNOWN) {
		tables = image_has_frame_tables(&callers->image) ? TABLES_PRESENT : TABLES_ABSENT;
		__atomic_store_n(&callers->tables, tables, __ATOMIC_RELAXED);
	}
	return tables == TABLES_PRESENT;
}

static bool is_precompiled(struct callers *callers, uint64_t address)
{
	const struct image *image = &callers->image;
	struct code_range stretch;
	const uint8_t *code;
	uint64_t start;
	size_t size;

	/* A call may end its function, and makecontext() gives a function's start. */
	if (!image_lacks_frame_info(image, address, &stretch) ||
	    !image_lacks_frame_info(image, address - 1, &stretch) || !has_tables(callers) ||
	    is_in_start_file(image, address))
		return false;
	start = address - MIN(address - stretch.start, CALL_SEQUENCE);
	code = image_at(image, start, &size);
	return stretch.end - stretch.start >= LARGE_STRETCH ||
	       arch_copies_stack_pointer(code, MIN(size, address - start));
}

static void answer(void *argument)
{
	struct question *question = argument;
	struct callers *callers = question->callers;
	const struct addresses *listed = __atomic_load_n(&callers->listed, __ATOMIC_ACQUIRE);

	question->is_accepted = !(listed && addresses_hold(listed, question->address)) &&
				!is_precompiled(callers, question->address);
}

bool callers_accept_stub(uintptr_t return_address)
{
	struct question question = {.callers = __atomic_load_n(&first, __ATOMIC_ACQUIRE)};

	while (question.callers &&
	       (return_address < question.callers->start ||
		return_address > question.callers->end ||
		!__atomic_load_n(&question.callers->is_loaded, __ATOMIC_ACQUIRE)))
		question.callers = question.callers->next;
	if (!question.callers)
		return false;
	question.address = return_address - question.callers->image.bias;
	arch_call_sheltered(answer, &question);
	return question.is_accepted;
}
