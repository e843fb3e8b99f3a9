/*
 * The loader takes run paths and $ORIGIN from the object that calls it, which would be the
 * wrapper. A program that finds its plugins that way must still find them when it is traced.
 */
#include "liblttng-ust/preload/dl-search.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

static const ElfW(Dyn) * dynamic_entry(const struct link_map *map, ElfW(Sxword) tag)
{
	for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == tag)
			return entry;
	return NULL;
}

static bool has_soname(const struct link_map *map, const char *name)
{
	const ElfW(Dyn) *soname = dynamic_entry(map, DT_SONAME);
	const ElfW(Dyn) *strings = dynamic_entry(map, DT_STRTAB);
	ElfW(Addr) table;

	if (!soname || !strings)
		return false;
	/* The loader relocates this entry, unless the section is read-only. */
	table = strings->d_un.d_ptr;
	if (table < map->l_addr)
		table += map->l_addr;
	return strcmp((const char *)table + soname->d_un.d_val, name) == 0;
}

static int match_soname(struct dl_phdr_info *info, size_t size, void *name)
{
	struct link_map map = {.l_addr = info->dlpi_addr};

	(void)size;
	for (size_t i = 0; i < info->dlpi_phnum; i++)
		if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
			map.l_ld = (ElfW(Dyn) *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
	return has_soname(&map, name);
}

/* The loader passes over libraries for other machines. */
static bool is_native(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ElfW(Ehdr) header;
	bool native;

	if (fd < 0)
		return false;
	native = read(fd, &header, sizeof(header)) == sizeof(header) &&
		 header.e_ident[EI_CLASS] == __ehdr_start.e_ident[EI_CLASS] &&
		 header.e_machine == __ehdr_start.e_machine;
	close(fd);
	return native;
}

static Dl_serinfo *search_path_of(struct link_map *map)
{
	Dl_serinfo size, *folders;

	if (dlinfo(map, RTLD_DI_SERINFOSIZE, &size) != 0)
		return NULL;
	folders = malloc(size.dls_size < sizeof(size) ? sizeof(size) : size.dls_size);
	if (!folders)
		return NULL;
	*folders = size;
	if (dlinfo(map, RTLD_DI_SERINFO, folders) == 0)
		return folders;
	free(folders);
	return NULL;
}

static struct link_map *object_at(const void *address)
{
	struct link_map *map = NULL;
	Dl_info place;

	return dladdr1(address, &place, (void **)&map, RTLD_DL_LINKMAP) ? map : NULL;
}

/* The system's folders end both lists. They are left to the loader, which tries its cache first. */
static unsigned int own_folder_count(const Dl_serinfo *theirs, const Dl_serinfo *ours)
{
	const Dl_serpath *their_folders = theirs->dls_serpath, *our_folders = ours->dls_serpath;
	unsigned int count = theirs->dls_cnt, our_count = ours->dls_cnt;

	while (count && our_count &&
	       strcmp(their_folders[count - 1].dls_name, our_folders[--our_count].dls_name) == 0)
		count--;
	return count;
}

static bool search_run_path(const char *name, struct link_map *map, char *path)
{
	struct link_map *self = object_at(&__ehdr_start);
	Dl_serinfo *theirs = search_path_of(map), *ours = self ? search_path_of(self) : NULL;
	unsigned int count = theirs && ours ? own_folder_count(theirs, ours) : 0;
	bool found = false;

	for (unsigned int i = 0; i < count && !found; i++) {
		const Dl_serpath *folders = theirs->dls_serpath;

		found = snprintf(path, PATH_MAX, "%s/%s", folders[i].dls_name, name) < PATH_MAX &&
			is_native(path);
	}
	free(theirs);
	free(ours);
	/* A library that is loaded under that name comes before any search. */
	return found && !dl_iterate_phdr(match_soname, (void *)name);
}

/* What follows a leading $ORIGIN, or NULL. */
static const char *after_origin(const char *name)
{
	if (strncmp(name, "$ORIGIN/", strlen("$ORIGIN/")) == 0 ||
	    strncmp(name, "${ORIGIN}/", strlen("${ORIGIN}/")) == 0)
		return strchr(name, '/');
	return NULL;
}

static bool expand_origin(const char *rest, const struct link_map *map, char *path)
{
	char *slash;

	/* The loader restricts $ORIGIN in privileged programs, so it must see it. */
	if (getauxval(AT_SECURE))
		return false;
	if (map->l_name[0] ? snprintf(path, PATH_MAX, "%s", map->l_name) >= PATH_MAX
			   : !realpath("/proc/self/exe", path))
		return false;
	slash = strrchr(path, '/');
	return slash &&
	       snprintf(slash, path + PATH_MAX - slash, "%s", rest) < path + PATH_MAX - slash;
}

const char *dl_search(const char *name, const void *caller, char path[PATH_MAX])
{
	int saved_errno = errno;
	struct link_map *map = name && name[0] ? object_at(caller) : NULL;
	bool found = false;
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	if (map && after_origin(name))
		found = expand_origin(after_origin(name), map, path);
	else if (map && !strchr(name, '/'))
		found = search_run_path(name, map, path);
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return found ? path : name;
}
