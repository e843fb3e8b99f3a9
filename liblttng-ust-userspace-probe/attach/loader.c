#include "liblttng-ust-userspace-probe/attach/loader.h"

#include <dlfcn.h>
#include <sys/auxv.h>

#include "common/base/loaded.h"
#include "liblttng-ust-userspace-probe/patch/unwind.h"
#include "liblttng-ust/process/rebind.h"

struct visitor {
	void (*visit)(const struct dl_phdr_info *object);
};

static int read_debug_entry(struct dl_phdr_info *program, size_t size __attribute__((unused)),
			    void *debug)
{
	*(const struct r_debug **)debug = (const struct r_debug *)loaded_dynamic(program, DT_DEBUG);
	return 1;
}

/* A program that names _r_debug has a copy of it, which the loader does not keep current. */
static const struct r_debug *first_namespace(void)
{
	static const struct r_debug *debug;

	if (!debug)
		dl_iterate_phdr(read_debug_entry, (void *)&debug);
	return debug ?: &_r_debug;
}

#if __GLIBC_PREREQ(2, 36)
static const struct r_debug *next_namespace(const struct r_debug *debug)
{
	return debug->r_version < 2
		       ? NULL
		       : (const struct r_debug *)((const struct r_debug_extended *)debug)->r_next;
}

/* The loader itself stands in each further namespace, with no segments. */
static void visit_namespace(const struct visitor *visitor, const struct r_debug *debug)
{
	for (struct link_map *map = debug->r_map; map; map = map->l_next) {
		struct dl_phdr_info object = {.dlpi_addr = map->l_addr, .dlpi_name = map->l_name};
		const int count = dlinfo(map, RTLD_DI_PHDR, (void *)&object.dlpi_phdr);

		object.dlpi_phnum = count;
		if (count > 0 && *map->l_name)
			visitor->visit(&object);
	}
}
#else
#define next_namespace(debug) NULL
#define visit_namespace(visitor, debug) (void)(visitor)
#endif

uintptr_t loader_hook(void)
{
	return first_namespace()->r_brk;
}

bool loader_is_in(int state)
{
	for (const struct r_debug *debug = first_namespace(); debug;
	     debug = next_namespace(debug)) {
		if ((int)debug->r_state == state)
			return true;
	}
	return false;
}

static int visit_unless_vdso(struct dl_phdr_info *object, size_t size __attribute__((unused)),
			     void *visitor)
{
	if (!loaded_holds(object, getauxval(AT_SYSINFO_EHDR), 1, 0))
		((const struct visitor *)visitor)->visit(object);
	return 0;
}

/* dl_iterate_phdr() lists only its caller's namespace, but holds the lists of all. */
static int visit_further(struct dl_phdr_info *unused __attribute__((unused)),
			 size_t size __attribute__((unused)), void *visitor)
{
	for (const struct r_debug *debug = first_namespace(); (debug = next_namespace(debug));)
		visit_namespace(visitor, debug);
	return 1;
}

void loader_visit(void (*visit)(const struct dl_phdr_info *object))
{
	struct visitor visitor = {visit};

	dl_iterate_phdr(visit_unless_vdso, &visitor);
	dl_iterate_phdr(visit_further, &visitor);
}

void loader_wrap_lookups(void)
{
	struct wrapper wrapper = {.name = "_dl_find_object"};

	wrapper.next = (uintptr_t)dlsym(RTLD_DEFAULT, wrapper.name);
	wrapper.own = wrapper.next ? unwind_wrap(wrapper.next) : 0;
	lttng_ust_private_rebind(&wrapper);
	dlerror();
}
