/* libdwfl's search is not used: it may ask a server, while a probed program waits to start. */
#include "cli/debug/file.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>

#include "cli/base/allocate.h"
#include "cli/base/text.h"

#define DEBUG_ROOT "/usr/lib/debug"

struct debug_file {
	int fd; /* that holds the DWARF, or -1 */
	bool is_installed;
	bool was_read;
	Dwarf *dwarf;
};

static bool has_dwarf(const struct elf_file *file)
{
	return elf_file_section(file, ".debug_info") || elf_file_section(file, ".zdebug_info");
}

/* The file's name, or NULL. Its checksum follows it. */
static const char *read_link(const struct elf_file *file, uint32_t *checksum)
{
	const Elf64_Shdr *section = elf_file_section(file, ".gnu_debuglink");
	const char *name;
	size_t off;

	if (!section || section->sh_type == SHT_NOBITS)
		return NULL;
	name = (const char *)file->bytes + section->sh_offset;
	off = roundup(strnlen(name, section->sh_size) + 1, sizeof(*checksum));
	if (off + sizeof(*checksum) > section->sh_size)
		return NULL;
	memcpy(checksum, name + off, sizeof(*checksum));
	return name;
}

/* The file of another build would put probes in the middle of instructions. */
static bool belongs_to(const struct elf_file *debug, const struct elf_file *file)
{
	size_t size, debug_size;
	const uint8_t *id = elf_file_build_id(file, &size);
	const uint8_t *debug_id = elf_file_build_id(debug, &debug_size);
	uint32_t checksum;

	if (!has_dwarf(debug) && !elf_file_section(debug, ".symtab"))
		return false;
	if (id && debug_id)
		return size == debug_size && !memcmp(id, debug_id, size);
	return read_link(file, &checksum) && checksum == crc32_z(0, debug->bytes, debug->size);
}

/* Takes the path. Returns the open file, or -1. */
static int try_path(struct probe_binary *binary, char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct probe_binary *debug = NULL;
	struct probe_problem unused;
	const bool fits = fd >= 0 && !probe_binary_read(fd, path, &debug, &unused) &&
			  debug->file.size != binary->file.size &&
			  belongs_to(&debug->file, &binary->file);

	free(path);
	if (fits && probe_binary_adopt(binary, debug))
		out_of_memory();
	if (fits)
		return fd;
	probe_binary_close(debug);
	if (fd >= 0)
		close(fd);
	return -1;
}

static int find_by_id(struct probe_binary *binary)
{
	size_t size;
	const uint8_t *id = elf_file_build_id(&binary->file, &size);
	struct text name = {0};
	int fd;

	if (!id)
		return -1;
	for (size_t i = 0; i < size; i++)
		text_printf(&name, i ? "%02x" : "%02x/", id[i]);
	fd = try_path(binary, format(DEBUG_ROOT "/.build-id/%s.debug", text_string(&name)));
	text_fini(&name);
	return fd;
}

static int find_by_link(struct probe_binary *binary, const char *path)
{
	static const char *const places[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_ROOT, ""}};
	uint32_t unused;
	const char *name = read_link(&binary->file, &unused);
	char *folder = name ? realpath(path, NULL) ?: must(strdup(path)) : NULL;
	int fd = -1;

	if (!folder)
		return -1;
	*basename(folder) = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(places) && fd < 0; i++)
		fd = try_path(binary, format("%s%s%s%s", places[i][0], folder, places[i][1], name));
	free(folder);
	return fd;
}

struct debug_file *debug_file_open(struct probe_binary *binary, const char *path, int fd)
{
	struct debug_file *file = must(calloc(1, sizeof(*file)));

	if (has_dwarf(&binary->file))
		file->fd =
			fd < 0 ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(fd, F_DUPFD_CLOEXEC, 0);
	else if ((file->fd = find_by_id(binary)) >= 0)
		file->is_installed = true;
	else
		file->fd = find_by_link(binary, path);
	return file;
}

void debug_file_close(struct debug_file *file)
{
	dwarf_end(file->dwarf);
	if (file->fd >= 0)
		close(file->fd);
	free(file);
}

bool debug_file_is_installed(const struct debug_file *file)
{
	return file->is_installed;
}

Dwarf *debug_file_dwarf(struct debug_file *file)
{
	if (!file->was_read && file->fd >= 0)
		file->dwarf = dwarf_begin(file->fd, DWARF_C_READ);
	file->was_read = true;
	return file->dwarf;
}
