/* Preloaded, it refuses memory to the program's own code, and to none of its libraries. */
#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

void *__libc_calloc(size_t count, size_t size);
void *calloc(size_t count, size_t size);

void *calloc(size_t count, size_t size)
{
	struct dl_find_object found;

	if (!_dl_find_object(__builtin_return_address(0), &found) &&
	    found.dlfo_link_map == _r_debug.r_map)
		return NULL;
	return __libc_calloc(count, size);
}
