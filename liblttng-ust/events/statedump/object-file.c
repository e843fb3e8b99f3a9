/*
 * A loaded object's path and debug link. The file may have been replaced by anything, so it is
 * read, never mapped, and no size in it is trusted.
 */
#include "liblttng-ust/events/statedump/object.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

#define DEBUG_LINK_SECTION ".gnu_debuglink"

static char *program_path; /* as first found */

static bool read_link(const char *link, char *path)
{
	ssize_t length = readlink(link, path, PATH_MAX - 1);

	if (length <= 0)
		return false;
	path[length] = '\0';
	return true;
}

/* Asks the kernel, since the working directory may have changed since the object was loaded. */
static bool path_of_mapping(const struct object *object, char *path)
{
	char link[64];

	snprintf(link, sizeof(link), "/proc/self/map_files/%" PRIxPTR "-%" PRIxPTR,
		 object->base & ~(uintptr_t)(getauxval(AT_PAGESZ) - 1), object->first_mapping_end);
	return read_link(link, path);
}

static void find_path(const struct object *object, char *path)
{
	const char *name = object->name;

	if (name[0] != '/' && path_of_mapping(object, path))
		return;
	if (name[0] == '\0' && read_link("/proc/self/exe", path))
		return;
	if (name[0] == '\0' && getauxval(AT_EXECFN))
		name = (const char *)getauxval(AT_EXECFN);
	if (!realpath(name, path))
		snprintf(path, PATH_MAX, "%s", name);
}

static bool read_at(int fd, void *buffer, size_t size, uint64_t off)
{
	return pread64(fd, buffer, size, (off64_t)off) == (ssize_t)size;
}

static bool read_section_header(int fd, const ElfW(Ehdr) * header, size_t idx, ElfW(Shdr) * section)
{
	return read_at(fd, section, sizeof(*section), header->e_shoff + idx * sizeof(*section));
}

/* The section holds a file name, padding to four bytes, and a checksum. */
static void parse_debug_link(int fd, const ElfW(Shdr) * section, struct object_file *file)
{
	char content[sizeof(file->debug_link) + sizeof(file->debug_link_crc)];
	size_t name_room = section->sh_size - sizeof(file->debug_link_crc);

	if (section->sh_size <= sizeof(file->debug_link_crc) ||
	    section->sh_size > sizeof(content) ||
	    !read_at(fd, content, section->sh_size, section->sh_offset) ||
	    !memchr(content, '\0', name_room))
		return;
	memcpy(file->debug_link, content, name_room);
	memcpy(&file->debug_link_crc, content + name_room, sizeof(file->debug_link_crc));
}

static void find_debug_link(int fd, struct object_file *file)
{
	ElfW(Shdr) names, section;
	ElfW(Ehdr) header;

	if (!read_at(fd, &header, sizeof(header), 0) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_shentsize != sizeof(section) ||
	    !read_section_header(fd, &header, header.e_shstrndx, &names))
		return;
	/* Backwards: tools append this section. */
	for (size_t idx = header.e_shnum; idx-- > 0;) {
		char name[sizeof(DEBUG_LINK_SECTION)];

		if (!read_section_header(fd, &header, idx, &section))
			return;
		if (section.sh_type == SHT_PROGBITS && !(section.sh_flags & SHF_ALLOC) &&
		    read_at(fd, name, sizeof(name), names.sh_offset + section.sh_name) &&
		    memcmp(name, DEBUG_LINK_SECTION, sizeof(name)) == 0) {
			parse_debug_link(fd, &section, file);
			return;
		}
	}
}

void object_read_file(const struct object *object, struct object_file *file)
{
	int cancel_state, fd;

	file->debug_link[0] = '\0';
	if (object->is_vdso) {
		snprintf(file->path, sizeof(file->path), "[%s]", object->name);
		return;
	}
	if (object->spares_file) {
		snprintf(file->path, sizeof(file->path), "%s",
			 object->name[0] ? object->name : program_path ?: program_invocation_name);
		return;
	}
	find_path(object, file->path);
	if (!object->name[0] && !program_path)
		program_path = strdup(file->path);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd >= 0) {
		find_debug_link(fd, file);
		close(fd);
	}
	pthread_setcancelstate(cancel_state, NULL);
}
