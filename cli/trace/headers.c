#include "cli/trace/headers.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "common/ctf/format.h"

/* The declarations of packets come well within this. */
#define METADATA_START 65536

static const char *find(const char *text, size_t size, const char *word)
{
	return size ? memmem(text, size, word, strlen(word)) : NULL;
}

/* A trace that babeltrace2 has converted has the same members, but the sizes come first. */
bool headers_are_known(const char *metadata, size_t size)
{
	const char *time = find(metadata, size, "timestamp_begin");

	return time && !find(metadata, time - metadata, "packet_size") &&
	       find(metadata, size, "stream_instance_id") &&
	       find(metadata, size, "packet_seq_num") && find(metadata, size, "uuid") &&
	       find(metadata, size, "tracer_name");
}

static bool has_known_headers(int folder_fd)
{
	const int fd = openat(folder_fd, "metadata", O_RDONLY | O_CLOEXEC);
	char start[METADATA_START];
	ssize_t size;

	if (fd < 0)
		return false;
	size = read(fd, start, sizeof(start));
	close(fd);
	return size > 0 && headers_are_known(start, size);
}

static bool reaches_endless_packet(int folder_fd, const char *name)
{
	const int fd = openat(folder_fd, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	const ssize_t size = offsetof(struct ctf_packet_header, seq);
	struct ctf_packet_header header;
	bool is_endless = false;

	if (fd < 0)
		return false;
	/* From 2.1 on, the library does not stop at a wrong magic number. */
	for (uint64_t off = 0; !is_endless && pread(fd, &header, size, (off_t)off) == size;
	     off += header.packet_bits / 8)
		is_endless = header.packet_bits < 8;
	close(fd);
	return is_endless;
}

bool headers_show_torn_metadata(const char *folder)
{
	char *path = format("%s/metadata", folder);
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct ctf_metadata_header header;
	struct stat status;
	bool is_torn = false;

	free(path);
	if (fd < 0)
		return false;
	for (off_t off = 0; !is_torn && pread(fd, &header, sizeof(header), off) == sizeof(header) &&
			    header.magic == CTF_METADATA_MAGIC && !fstat(fd, &status);
	     off += header.packet_bits / 8)
		is_torn = header.packet_bits < 8 || header.content_bits / 8 > status.st_size - off;
	close(fd);
	return is_torn;
}

bool headers_hold_endless_packet(const char *path)
{
	DIR *folder = opendir(path);
	bool is_found = false;

	if (!folder)
		return false;
	for (const struct dirent *entry; !is_found && (entry = readdir(folder));)
		is_found = entry->d_name[0] != '.' && strcmp(entry->d_name, "metadata") != 0 &&
			   reaches_endless_packet(dirfd(folder), entry->d_name);
	is_found = is_found && has_known_headers(dirfd(folder));
	closedir(folder);
	return is_found;
}
