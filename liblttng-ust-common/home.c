#include "liblttng-ust-common/home.h"

#include <link.h>
#include <sys/auxv.h>

struct search {
	uintptr_t address;
	unsigned int visited;
	bool from_start;
	struct home home;
};

static bool holds(const struct dl_phdr_info *object, uintptr_t address)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD &&
		    address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
			return true;
	}
	return false;
}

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
	if (!holds(object, search->address))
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
