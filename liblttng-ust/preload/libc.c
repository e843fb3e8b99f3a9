/* liblttng-ust-libc-wrapper: an event for each call to the allocator. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

#include <lttng/ust-libc-wrapper.h>

#include "liblttng-ust/preload/helper.h"

#define FIELD_SIZE(name) FIELD_UNSIGNED(name, size_t)

BUILTIN_EVENT(malloc_event, "lttng_ust_libc:malloc", FIELD_SIZE("size"), FIELD_ADDRESS("ptr"));
BUILTIN_EVENT(free_event, "lttng_ust_libc:free", FIELD_ADDRESS("ptr"));
BUILTIN_EVENT(calloc_event, "lttng_ust_libc:calloc", FIELD_SIZE("nmemb"), FIELD_SIZE("size"),
	      FIELD_ADDRESS("ptr"));
BUILTIN_EVENT(realloc_event, "lttng_ust_libc:realloc", FIELD_ADDRESS("in_ptr"), FIELD_SIZE("size"),
	      FIELD_ADDRESS("ptr"));
BUILTIN_EVENT(memalign_event, "lttng_ust_libc:memalign", FIELD_SIZE("alignment"),
	      FIELD_SIZE("size"), FIELD_ADDRESS("ptr"));
BUILTIN_EVENT(posix_memalign_event, "lttng_ust_libc:posix_memalign", FIELD_ADDRESS("out_ptr"),
	      FIELD_SIZE("alignment"), FIELD_SIZE("size"), FIELD_SIGNED("result", int));

static struct {
	__typeof__(malloc) *malloc;
	__typeof__(free) *free;
	__typeof__(calloc) *calloc;
	__typeof__(realloc) *realloc;
	__typeof__(memalign) *memalign;
	__typeof__(posix_memalign) *posix_memalign;
	__typeof__(aligned_alloc) *aligned_alloc;
	__typeof__(valloc) *valloc;
	__typeof__(pvalloc) *pvalloc;
} real;
static bool is_found;

/* False inside dlsym(), which allocates in glibc before 2.34 and copes with a failure. */
static bool find_allocator(void)
{
	static __thread volatile bool is_looking;

	if (likely(__atomic_load_n(&is_found, __ATOMIC_ACQUIRE)))
		return true;
	if (is_looking)
		return false;
	is_looking = true;
	real.malloc = NEXT(malloc);
	real.free = NEXT(free);
	real.calloc = NEXT(calloc);
	real.realloc = NEXT(realloc);
	real.memalign = NEXT(memalign);
	real.posix_memalign = NEXT(posix_memalign);
	real.aligned_alloc = NEXT(aligned_alloc);
	real.valloc = NEXT(valloc);
	real.pvalloc = NEXT(pvalloc);
	is_looking = false;
	__atomic_store_n(&is_found, true, __ATOMIC_RELEASE);
	return true;
}

EXPORT void *malloc(size_t size)
{
	void *block = find_allocator() ? real.malloc(size) : NULL;

	HELPER_RECORD(malloc_event, size, (uintptr_t)block);
	return block;
}

/* Recorded first: afterwards, another thread may record that it was given the block. */
EXPORT void free(void *block)
{
	HELPER_RECORD(free_event, (uintptr_t)block);
	if (find_allocator())
		real.free(block);
}

EXPORT void *calloc(size_t count, size_t size)
{
	void *block = find_allocator() ? real.calloc(count, size) : NULL;

	HELPER_RECORD(calloc_event, count, size, (uintptr_t)block);
	return block;
}

EXPORT void *realloc(void *old, size_t size)
{
	uintptr_t old_address = (uintptr_t)old;
	void *block = find_allocator() ? real.realloc(old, size) : NULL;

	HELPER_RECORD(realloc_event, old_address, size, (uintptr_t)block);
	return block;
}

EXPORT void *memalign(size_t alignment, size_t size)
{
	void *block = find_allocator() ? real.memalign(alignment, size) : NULL;

	HELPER_RECORD(memalign_event, alignment, size, (uintptr_t)block);
	return block;
}

/* These three are recorded as memalign(), which tools that analyze memory already know. */
EXPORT void *aligned_alloc(size_t alignment, size_t size)
{
	void *block = find_allocator() ? real.aligned_alloc(alignment, size) : NULL;

	HELPER_RECORD(memalign_event, alignment, size, (uintptr_t)block);
	return block;
}

EXPORT void *valloc(size_t size)
{
	void *block = find_allocator() ? real.valloc(size) : NULL;

	HELPER_RECORD(memalign_event, getpagesize(), size, (uintptr_t)block);
	return block;
}

EXPORT void *pvalloc(size_t size)
{
	void *block = find_allocator() ? real.pvalloc(size) : NULL;

	HELPER_RECORD(memalign_event, getpagesize(), round_up(size, getpagesize()),
		      (uintptr_t)block);
	return block;
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t size)
{
	int result = find_allocator() ? real.posix_memalign(block, alignment, size) : ENOMEM;

	HELPER_RECORD_STATUS(posix_memalign_event, result, result ? 0 : (uintptr_t)*block,
			     alignment, size);
	return result;
}

void lttng_ust_libc_wrapper_malloc_ctor(void)
{
	find_allocator();
}

__attribute__((constructor)) static void init(void)
{
	helper_init();
	BUILTIN_REGISTER(&malloc_event, &free_event, &calloc_event, &realloc_event, &memalign_event,
			 &posix_memalign_event);
}
