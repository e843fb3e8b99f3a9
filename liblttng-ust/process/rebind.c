/*
 * The loader gives each name to the first library that defines it. That is libc when the tracer
 * comes through dlopen(), or only as a dependency of another library. Then we do by hand what the
 * loader would have done had we come first. No code is changed.
 *
 * Objects that hold libc's address in their table of imports get ours. Libc's table of exports
 * gets ours too, for lazy binding, for dlsym() and for the objects that are yet to come.
 */
#include "liblttng-ust/process/rebind.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "common/base/loaded.h"
#include "common/base/log.h"
#include "common/base/processor.h"
#include "liblttng-ust-common/home.h"
#include "liblttng-ust/process/interpose.h"

struct plan {
	struct wrapper wrappers[WRAPPER_COUNT];
	size_t count;
};

/* As the loader left it. It makes only whole pages of PT_GNU_RELRO read-only. */
static int protection_of(const struct dl_phdr_info *object, uintptr_t address, size_t page_size)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];
		const uintptr_t start = object->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_GNU_RELRO && address >= (start & -page_size) &&
		    address < ((start + segment->p_memsz) & -page_size))
			return PROT_READ;
	}
	return PROT_READ | (loaded_holds(object, address, 1, PF_W) ? PROT_WRITE : 0) |
	       (loaded_holds(object, address, 1, PF_X) ? PROT_EXEC : 0);
}

static void overwrite(const struct dl_phdr_info *object, uint64_t *word, uint64_t value)
{
	const size_t page_size = getauxval(AT_PAGESZ);
	const int protection = protection_of(object, (uintptr_t)word, page_size);
	const bool is_protected = !(protection & PROT_WRITE);
	void *page = (void *)((uintptr_t)word & -page_size);

	if (is_protected && mprotect(page, page_size, protection | PROT_WRITE)) {
		lttng_ust_log_debug("cannot wrap a function in '%s': %m", object->dlpi_name);
		return;
	}
	__atomic_store_n(word, value, __ATOMIC_RELEASE);
	if (is_protected)
		mprotect(page, page_size, protection);
}

static void rebind_imports(const struct dl_phdr_info *object, const struct plan *plan,
			   const Elf64_Rela *relocations, size_t first, size_t bytes)
{
	for (size_t idx = first; relocations && idx < bytes / sizeof(*relocations); idx++) {
		uint64_t *slot = (uint64_t *)(object->dlpi_addr + relocations[idx].r_offset);

		if (!PROCESSOR_IS_IMPORT(ELF64_R_TYPE(relocations[idx].r_info)))
			continue;
		for (size_t i = 0; i < plan->count; i++) {
			if (*slot == plan->wrappers[i].next)
				overwrite(object, slot, plan->wrappers[i].own);
		}
	}
}

/* Each version of a name has a symbol, and they share a chain. */
static void rebind_export(const struct dl_phdr_info *libc, const struct wrapper *wrapper)
{
	const struct gnu_hash *table = loaded_table(libc, DT_GNU_HASH);
	Elf64_Sym *symbols = loaded_table(libc, DT_SYMTAB);

	if (!table || !symbols)
		return;
	for (uint32_t idx = gnu_hash_first(table, wrapper->name); idx;
	     idx = gnu_hash_next(table, idx)) {
		if (libc->dlpi_addr + symbols[idx].st_value == wrapper->next)
			overwrite(libc, &symbols[idx].st_value, wrapper->own - libc->dlpi_addr);
	}
}

/* A wrapper that leads to another library's stays out: that one may ask libc for its next. */
static int find_libc(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *data)
{
	struct plan *plan = data;

	if (strcmp(basename(object->dlpi_name), LIBC_SO) != 0)
		return 0;
	for (size_t i = 0; i < WRAPPER_COUNT; i++) {
		if (plan->wrappers[i].own &&
		    loaded_holds(object, plan->wrappers[i].next, 1, PF_X)) {
			rebind_export(object, &plan->wrappers[i]);
			plan->wrappers[plan->count++] = plan->wrappers[i];
		}
	}
	return 1;
}

static int visit(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *plan)
{
	rebind_imports(object, plan, loaded_table(object, DT_JMPREL), 0,
		       loaded_dynamic(object, DT_PLTRELSZ));
	rebind_imports(object, plan, loaded_table(object, DT_RELA),
		       loaded_dynamic(object, DT_RELACOUNT), loaded_dynamic(object, DT_RELASZ));
	return 0;
}

/* Whether the first definitions are those of one library that also exports a name of ours. */
static bool are_in_effect(void)
{
	return lttng_ust_home_of(dlsym(RTLD_DEFAULT, "setns")).object ==
	       lttng_ust_home_of(dlsym(RTLD_DEFAULT, "lttng_ust_private_wrappers")).object;
}

static void rebind(struct plan *plan)
{
	dl_iterate_phdr(find_libc, plan);
	dl_iterate_phdr(visit, plan);
}

void lttng_ust_private_rebind(const struct wrapper *wrapper)
{
	rebind(&(struct plan){.wrappers = {*wrapper}});
}

void rebind_wrappers(void)
{
	struct plan plan = {0};

	if (!are_in_effect()) {
		interpose_list(plan.wrappers);
		rebind(&plan);
	}
	dlerror();
}
