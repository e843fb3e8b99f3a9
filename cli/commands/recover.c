/* lttng-ust recover: cuts each file of a trace back to its last whole packet or block. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/base/words.h"
#include "cli/commands/commands.h"
#include "cli/record/trace.h"
#include "common/ctf/format.h"

#define METADATA_START "/* CTF 1.8 */\n"
#define BLOCK_END "\n};\n\n"

struct recovery {
	const char *path;
	int folder_fd;
	unsigned int files_cut;
};

struct file {
	const char *name;
	int fd;
	off_t size;
};

static bool open_file(const struct recovery *recovery, const char *name, struct file *file)
{
	struct stat status;

	*file = (struct file){name, openat(recovery->folder_fd, name, O_RDWR | O_NOFOLLOW), 0};
	if (file->fd < 0 || fstat(file->fd, &status)) {
		cli_message("cannot open '%s/%s': %m", recovery->path, name);
		return false;
	}
	file->size = status.st_size;
	return true;
}

static bool save_tail(const struct recovery *recovery, const struct file *file, off_t from)
{
	char *name = format(".%s.cut", file->name);
	const int fd = openat(recovery->folder_fd, name, O_WRONLY | O_CREAT | O_EXCL, 0600);

	while (fd >= 0 && from < file->size && sendfile(fd, file->fd, &from, file->size - from) > 0)
		continue;
	if (from < file->size)
		cli_message("cannot keep the end of '%s/%s' in '%s': %m", recovery->path,
			    file->name, name);
	if (fd >= 0 && from < file->size)
		unlinkat(recovery->folder_fd, name, 0);
	if (fd >= 0)
		close(fd);
	free(name);
	return from >= file->size;
}

/* A torn end may go unsaved, as on a full disk. Anything more may hold whole packets. */
static bool cut(struct recovery *recovery, const struct file *file, off_t size, bool is_torn)
{
	if (size == file->size)
		return true;
	if (!save_tail(recovery, file, size) && !is_torn)
		return false;
	if (ftruncate(file->fd, size)) {
		cli_message("cannot cut '%s/%s': %m", recovery->path, file->name);
		return false;
	}
	cli_message("%s: cut %s bytes that were %s", file->name, grouped(file->size - size).text,
		    is_torn ? "incomplete" : "damaged, or came after damage");
	recovery->files_cut++;
	return true;
}

/* Strings are escaped in the metadata, so these line breaks can only end a block. */
static size_t whole_blocks_size(const char *text, size_t size)
{
	const size_t length = strlen(BLOCK_END);

	for (size = strnlen(text, size); size >= length; size--) {
		if (!memcmp(text + size - length, BLOCK_END, length))
			return size;
	}
	return 0;
}

static bool recover_metadata(struct recovery *recovery, const struct file *file)
{
	char *text = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, file->fd, 0);
	bool is_ours = true, has_stream = false;
	size_t size = 0;

	if (text != MAP_FAILED) {
		size = whole_blocks_size(text, file->size);
		is_ours = !strncmp(text, METADATA_START, strlen(METADATA_START)) &&
			  !memmem(text, size, "\ntypealias ", 11);
		has_stream = memmem(text, size, "\nstream {\n", 10);
		munmap(text, file->size);
	}
	if (!is_ours)
		cli_message("'%s' was not written by `lttng-ust record`; it is left as it is",
			    recovery->path);
	else if (!has_stream)
		cli_message("'%s/metadata' ends before it describes any event; nothing can be "
			    "recovered",
			    recovery->path);
	return is_ours && has_stream && cut(recovery, file, size, true);
}

static bool recover_stream(struct recovery *recovery, const struct file *file)
{
	struct ctf_packet_header header;
	off_t offset = 0;

	while (file->size - offset >= (off_t)CTF_PACKET_HEADER_SIZE) {
		if (pread(file->fd, &header, CTF_PACKET_HEADER_SIZE, offset) !=
		    CTF_PACKET_HEADER_SIZE) {
			cli_message("cannot read '%s/%s': %m", recovery->path, file->name);
			return false;
		}
		if (header.magic != CTF_PACKET_MAGIC || header.content_bits != header.packet_bits ||
		    header.packet_bits % 8 || header.packet_bits / 8 < CTF_PACKET_HEADER_SIZE)
			return cut(recovery, file, offset, false);
		if (header.packet_bits / 8 > (uint64_t)(file->size - offset))
			break;
		offset += header.packet_bits / 8;
	}
	return cut(recovery, file, offset, true);
}

static bool recover_streams(struct recovery *recovery, DIR *folder)
{
	const struct dirent *entry;
	bool whole = true;

	while ((entry = readdir(folder))) {
		struct file file;

		if (!after_prefix(entry->d_name, STREAM_FILE_PREFIX))
			continue;
		whole &= open_file(recovery, entry->d_name, &file) &&
			 recover_stream(recovery, &file);
		if (file.fd >= 0)
			close(file.fd);
	}
	return whole;
}

static bool recover(struct recovery *recovery, DIR *folder)
{
	struct file metadata;

	if (faccessat(recovery->folder_fd, "metadata", F_OK, 0) && errno == ENOENT) {
		cli_message("'%s' is not a trace: it has no file 'metadata'", recovery->path);
		return false;
	}
	if (!open_file(recovery, "metadata", &metadata))
		return false;
	if (flock(metadata.fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		cli_message("'%s' is still being recorded", recovery->path);
		return false;
	}
	return recover_metadata(recovery, &metadata) && recover_streams(recovery, folder);
}

int command_recover(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis =
			"recover TRACE\n"
			"Repairs a trace whose recorder was killed or whose machine went down.\n"
			"Each file is cut back to its last whole packet. What is cut is kept in a\n"
			"hidden file, .NAME.cut.",
		.examples = "  lttng-ust recover trace && lttng-ust view trace\n",
		.statuses =
			"0 if the trace is whole now, 1 if it cannot be repaired, 2 for bad usage.",
	};
	int status;
	char **traces = options_parse(&line, argc, argv, &status);
	struct recovery recovery = {.path = traces ? traces[0] : NULL};
	DIR *folder;
	bool whole;

	if (!traces)
		return status;
	if (!traces[0] || traces[1]) {
		cli_message("recover takes one trace; see `lttng-ust recover --help`");
		return CLI_USAGE;
	}
	folder = opendir(recovery.path);
	if (!folder) {
		cli_message("cannot open the trace '%s': %m", recovery.path);
		return CLI_FAILED;
	}
	recovery.folder_fd = dirfd(folder);
	whole = recover(&recovery, folder);
	closedir(folder);
	if (whole)
		cli_message("'%s' %s", recovery.path,
			    recovery.files_cut ? "is repaired" : "is whole; nothing to repair");
	return whole ? CLI_OK : CLI_FAILED;
}
