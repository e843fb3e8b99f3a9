#include "liblttng-ust-userspace-probe/attach/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/base/loaded.h"
#include "liblttng-ust-userspace-probe/attach/rebuild.h"

#define DELETED " (deleted)"
#define PROGRAM_LINK "/proc/self/exe"

/* What the kernel says of the mapping that an object starts with. */
struct mapping {
	char *path;    /* where its file is now, or last was */
	char link[64]; /* to that file in any case, but only for a privileged process */
};

static void cut_deleted(char *path)
{
	const size_t length = strlen(path), suffix = strlen(DELETED);

	if (length > suffix && !strcmp(path + length - suffix, DELETED))
		path[length - suffix] = '\0';
}

static struct mapping find_mapping(const struct dl_phdr_info *object)
{
	FILE *maps = fopen("/proc/thread-self/maps", "re");
	struct mapping mapping = {0};
	char *line = NULL, *rest;
	size_t size = 0;

	while (maps && !mapping.path && getline(&line, &size, maps) > 0) {
		const uintptr_t start = strtoul(line, &rest, 16),
				end = strtoul(rest + 1, &rest, 16);

		rest = strchr(rest, '/');
		if (!rest || !loaded_holds(object, start, 1, 0))
			continue;
		rest[strcspn(rest, "\n")] = '\0';
		cut_deleted(rest);
		mapping.path = strdup(rest);
		snprintf(mapping.link, sizeof(mapping.link), "/proc/self/map_files/%lx-%lx", start,
			 end);
	}
	free(line);
	if (maps)
		fclose(maps);
	return mapping;
}

/* When the loader itself was run, /proc names that. */
static bool is_linked_program(const struct dl_phdr_info *object)
{
	return !*object->dlpi_name && getauxval(AT_BASE);
}

/* A relative name is from the folder that the program was in at the time. */
char *files_path_of(const struct dl_phdr_info *object)
{
	const char *name = object->dlpi_name;
	char *folder, *path = NULL;
	struct stat status;

	if (*name == '/')
		return strdup(name);
	if (is_linked_program(object))
		path = realpath(PROGRAM_LINK, NULL);
	folder = *name ? getcwd(NULL, 0) : NULL;
	if (folder && asprintf(&path, "%s/%s", folder, name) < 0)
		path = NULL;
	free(folder);
	if (path && !stat(path, &status))
		return path;
	free(path);
	name = *name ? name : program_invocation_name;
	return find_mapping(object).path ?: realpath(name, NULL) ?: strdup(name);
}

static bool has_bytes(int fd, uint64_t off, const void *memory, size_t size)
{
	char stored[1024];

	for (size_t done = 0, part; done < size; done += part) {
		part = MIN(size - done, sizeof(stored));
		if ((size_t)pread(fd, stored, part, (off_t)(off + done)) != part ||
		    memcmp(stored, (const char *)memory + done, part) != 0)
			return false;
	}
	return true;
}

/* The notes hold the build ID. A file without sections tells no more than memory does. */
static bool is_loaded_from(const struct dl_phdr_info *object, int fd)
{
	Elf64_Ehdr header;

	if (pread(fd, &header, sizeof(header), 0) != sizeof(header) || !header.e_shoff ||
	    header.e_phnum != object->dlpi_phnum ||
	    !has_bytes(fd, header.e_phoff, object->dlpi_phdr, header.e_phnum * sizeof(Elf64_Phdr)))
		return false;
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];
		const uintptr_t notes = object->dlpi_addr + segment->p_vaddr;
		const off_t off = loaded_file_offset(object, notes, segment->p_filesz);

		if (segment->p_type == PT_NOTE && off >= 0 &&
		    !has_bytes(fd, off, (const void *)notes, segment->p_filesz))
			return false;
	}
	return true;
}

static int open_if_loaded(const struct dl_phdr_info *object, const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0 || is_loaded_from(object, fd))
		return fd;
	close(fd);
	return -1;
}

int files_open(struct object *object, bool needs_code)
{
	const struct dl_phdr_info info = object_info(object);
	int fd = is_linked_program(&info) ? open_if_loaded(&info, PROGRAM_LINK) : -1;
	struct mapping mapping;

	if (fd < 0)
		fd = open_if_loaded(&info, object->path);
	if (fd >= 0)
		return fd;
	mapping = find_mapping(&info);
	if (mapping.path) {
		fd = open_if_loaded(&info, mapping.path);
		fd = fd < 0 ? open_if_loaded(&info, mapping.link) : fd;
	}
	free(mapping.path);
	if (fd >= 0)
		return fd;
	fd = rebuild_file(object, needs_code);
	object->is_rebuilt = fd >= 0;
	return fd;
}

int files_read(struct object *object, struct probe_binary **binary, struct probe_problem *problem)
{
	const int fd = files_open(object, true);
	int error;

	*binary = NULL;
	if (fd < 0)
		return probe_fail(problem, fd, "cannot read %s: %s", object->path, strerror(-fd));
	error = probe_binary_read(fd, object->path, binary, problem);
	close(fd);
	return error;
}
