#include "liblttng-ust-common/home.h"

#include <sys/auxv.h>

#include "common/base/loaded.h"

struct search {
	uintptr_t address;
	unsigned int visited;
	bool from_start;
	struct home home;
};

/*
 * dlopen() appends to the list, so whatever stands between the program and the loader came with
 * the program. A list that does not begin with the program belongs to dlmopen().
 */
static int visit(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *data)
{
	struct search *search = data;
	uintptr_t loader = getauxval(AT_BASE);

	if (!search->visited++)
		search->from_start = (uintptr_t)object->dlpi_phdr == getauxval(AT_PHDR);
	else if (!loader || object->dlpi_addr == loader)
		search->from_start = false;
	if (!loaded_holds(object, search->address, 1, 0))
		return 0;
	search->home = (struct home){(uintptr_t)object->dlpi_phdr, search->from_start};
	return 1;
}

struct home lttng_ust_home_of(const void *address)
{
	struct search search = {.address = (uintptr_t)address};

	dl_iterate_phdr(visit, &search);
	return search.home;
}
