/* Finds room for code, and writes code. */
#include "liblttng-ust-userspace-probe/patch/memory.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/array.h"
#include "liblttng-ust-userspace-probe/patch/arch.h"

#define CODE_PERMISSIONS (PROT_READ | PROT_EXEC)
#define ARENA_SIZE ((size_t)64 << 10)
#define REACH ((uintptr_t)1 << 30)
#define LOWEST_ADDRESS ((uintptr_t)64 << 10)
#define STACK_GUARD ((uintptr_t)16 << 20)

struct span {
	uintptr_t start;
	uintptr_t end;
	int permissions;
};

struct spans {
	struct span *items;
	size_t count;
};

static struct spans arenas;       /* the unused part of each */
static struct spans unusual_code; /* executable, but not with CODE_PERMISSIONS */
static bool has_read_permissions;

/* Trees of spans: the pages that were mapped for memory_allocate_at(), and what is used of them. */
static void *placed_pages, *placed_code;

static bool add_span(struct spans *spans, struct span span)
{
	if (!ARRAY_GROW(spans->items, spans->count))
		return false;
	spans->items[spans->count++] = span;
	return true;
}

static const struct span *find_overlap(const struct spans *spans, uintptr_t start, uintptr_t end)
{
	for (size_t i = 0; i < spans->count; i++) {
		if (spans->items[i].start < end && start < spans->items[i].end)
			return &spans->items[i];
	}
	return NULL;
}

static void read_permissions(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char *line = NULL, *rest;
	size_t size = 0;

	has_read_permissions = true;
	while (maps && getline(&line, &size, maps) > 0) {
		struct span span = {.start = strtoul(line, &rest, 16)};

		span.end = strtoul(rest + 1, &rest, 16);
		span.permissions = (rest[1] == 'r' ? PROT_READ : 0) |
				   (rest[2] == 'w' ? PROT_WRITE : 0) | PROT_EXEC;
		if (rest[3] == 'x' && span.permissions != CODE_PERMISSIONS)
			add_span(&unusual_code, span);
	}
	free(line);
	if (maps)
		fclose(maps);
}

void memory_forget_permissions(void)
{
	free(unusual_code.items);
	unusual_code = (struct spans){0};
	has_read_permissions = false;
}

int memory_write_code(uintptr_t address, const uint8_t *bytes, size_t size, bool is_quiet)
{
	uintptr_t page_size = getpagesize(), first = address & -page_size;
	int error;

	if (!has_read_permissions)
		read_permissions();
	/* It stays executable throughout, for the threads that are running it. */
	if (mprotect((void *)first, address + size - first, CODE_PERMISSIONS | PROT_WRITE))
		return -errno;
	error = arch_code_store((uint8_t *)address, bytes, size, is_quiet) ? 0 : -EBUSY;
	for (uintptr_t page = first; page < address + size; page += page_size) {
		const struct span *span = find_overlap(&unusual_code, page, page + 1);

		mprotect((void *)page, page_size, span ? span->permissions : CODE_PERMISSIONS);
	}
	return error;
}

const char *memory_explain(int error)
{
	if (error != -EACCES && error != -EPERM)
		return strerror(-error);
	return "the process may not write code, as under systemd's MemoryDenyWriteExecute=, "
	       "PR_SET_MDWE or SELinux; turn that off to probe it";
}

/* The main thread's stack must keep the room that it may grow into. */
static bool is_in_the_way(uintptr_t address, size_t size)
{
	uintptr_t stack = getauxval(AT_RANDOM), room = 2 * REACH;
	struct rlimit limit;

	if (!getrlimit(RLIMIT_STACK, &limit))
		room = MIN(limit.rlim_cur, room);
	return address < LOWEST_ADDRESS ||
	       (address < stack && address + size + room + STACK_GUARD > stack);
}

/* At exactly `address`, or anywhere if that is 0. Returns 0 on failure. */
static uintptr_t map_code(uintptr_t address, size_t size)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED_NOREPLACE : 0);
	void *memory;

	if (address && is_in_the_way(address, size))
		return 0;
	memory = mmap((void *)address, size, CODE_PERMISSIONS, flags, -1, 0);
	if (memory == MAP_FAILED)
		return 0;
	if (!address || (uintptr_t)memory == address)
		return (uintptr_t)memory;
	munmap(memory, size);
	return 0;
}

static bool is_near(uintptr_t a, uintptr_t b)
{
	return MAX(a, b) - MIN(a, b) < REACH;
}

static uintptr_t map_arena_below(uintptr_t top, uintptr_t bottom)
{
	for (uintptr_t arena = top & -ARENA_SIZE; arena > bottom; arena -= ARENA_SIZE) {
		if (map_code(arena, ARENA_SIZE))
			return arena;
	}
	return 0;
}

/* The heap grows above a program. So the room there comes last, and from its far end. */
static uintptr_t map_arena(uintptr_t near)
{
	uintptr_t arena = map_code(0, ARENA_SIZE);

	if (!arena || is_near(arena, near))
		return arena;
	munmap((void *)arena, ARENA_SIZE);
	arena = map_arena_below(near, near - MIN(near, REACH));
	return arena ? arena : map_arena_below(near + REACH / 2, near);
}

uintptr_t memory_allocate_near(uintptr_t near, size_t size)
{
	uintptr_t start;

	size = roundup(size, 16);
	for (size_t i = arenas.count; i--;) {
		struct span *arena = &arenas.items[i];

		if (arena->end - arena->start >= size && is_near(arena->start, near)) {
			arena->start += size;
			return arena->start - size;
		}
	}
	start = size <= ARENA_SIZE ? map_arena(near) : 0;
	if (start)
		add_span(&arenas, (struct span){.start = start + size, .end = start + ARENA_SIZE});
	return start;
}

/* The spans of a tree never overlap, so an overlap can count as equality. */
static int compare_spans(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return (a->start >= b->end) - (a->end <= b->start);
}

static bool is_placed(void *const *tree, uintptr_t start, size_t size)
{
	return tfind(&(struct span){.start = start, .end = start + size}, tree, compare_spans);
}

static bool add_placed(void **tree, uintptr_t start, size_t size)
{
	struct span *span = malloc(sizeof(*span));

	if (span) {
		*span = (struct span){.start = start, .end = start + size};
		if (tsearch(span, tree, compare_spans))
			return true;
	}
	free(span);
	return false;
}

static bool place(uintptr_t address, size_t size)
{
	uintptr_t page_size = getpagesize();

	if (address < LOWEST_ADDRESS || address + size < address ||
	    is_placed(&placed_code, address, size))
		return false;
	for (uintptr_t page = address & -page_size; page < address + size; page += page_size) {
		if (!is_placed(&placed_pages, page, 1) &&
		    (!map_code(page, page_size) || !add_placed(&placed_pages, page, page_size)))
			return false;
	}
	return add_placed(&placed_code, address, size);
}

uintptr_t memory_allocate_at(uintptr_t first, size_t choices, size_t size)
{
	size_t step = MAX(size, choices / 64);

	for (size_t offset = 0; offset < choices; offset += step) {
		if (place(first + offset, size))
			return first + offset;
	}
	return 0;
}
