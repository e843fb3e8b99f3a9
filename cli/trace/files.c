#include "cli/trace/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "common/ctf/format.h"

/* False if it is too early to tell, or the file can be no stream. */
static bool identify(const struct stream_files *files, struct stream_file *file,
		     const unsigned char uuid[16])
{
	struct ctf_packet_header header;
	struct stat status;
	ssize_t size;
	int fd;

	if (stat(file->path, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return false;
	fd = open(file->path, O_RDONLY | O_CLOEXEC);
	size = fd < 0 ? -1 : read(fd, &header, CTF_PACKET_HEADER_SIZE);
	if (size < 0 && errno == ENOENT)
		return false;
	if (size < 0)
		file->damage = must(strdup(strerror(errno)));
	close(fd);
	if (size < 0)
		return true;
	if (size < (ssize_t)CTF_PACKET_HEADER_SIZE) {
		if (stream_files_are_growing(files))
			return false;
		file->damage = must(strdup("it ends in the middle of a packet"));
	} else if (header.magic != CTF_PACKET_MAGIC) {
		file->damage = must(strdup("it lacks the magic number"));
	} else if (memcmp(header.uuid, uuid, sizeof(header.uuid)) != 0) {
		file->damage = must(strdup("it belongs to another trace"));
	} else {
		file->instance_id = header.stream_instance_id;
		file->first_seq = header.seq;
		file->size = status.st_size;
	}
	return true;
}

static int compare_files(const void *left, const void *right)
{
	const struct stream_file *a = left, *b = right;

	if (a->instance_id != b->instance_id)
		return a->instance_id < b->instance_id ? -1 : 1;
	if (a->first_seq != b->first_seq)
		return a->first_seq < b->first_seq ? -1 : 1;
	return strverscmp(a->path, b->path);
}

void stream_files_scan(struct stream_files *files, const unsigned char uuid[16])
{
	const size_t known_count = files->count;
	DIR *folder = opendir(files->folder);

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		const char *name = entry->d_name;
		struct stream_file file = {0};

		if (*name == '.' || !strcmp(name, "metadata") ||
		    map_find(&files->seen, name, strlen(name)))
			continue;
		file.path = format("%s/%s", files->folder, name);
		if (!identify(files, &file, uuid)) {
			free(file.path);
			continue;
		}
		map_add(&files->seen, name, strlen(name));
		if (file.damage)
			APPEND(files->rejects, files->reject_count, file);
		else
			APPEND(files->items, files->count, file);
	}
	if (folder)
		closedir(folder);
	if (files->count > known_count)
		qsort(files->items + known_count, files->count - known_count, sizeof(*files->items),
		      compare_files);
}

char *stream_files_metadata(const struct stream_files *files)
{
	char *path = format("%s/metadata", files->folder), *text = NULL;
	FILE *file = fopen(path, "re");
	size_t capacity = 0;
	const ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;

	if (size <= 0 || !text[size - 1]) {
		free(text);
		text = NULL;
	}
	if (file)
		fclose(file);
	free(path);
	return text;
}

/* The recorder holds a lock on the metadata. */
bool stream_files_are_growing(const struct stream_files *files)
{
	char *path = format("%s/metadata", files->folder);
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	const bool is_locked = fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;

	close(fd);
	free(path);
	return is_locked;
}

static void report_damaged(const struct stream_files *files, const struct stream_file *file)
{
	cli_message("%s is damaged, so events are missing: %s. If its recorder was cut short, run "
		    "`lttng-ust recover %s`",
		    file->path, file->damage, files->folder);
}

bool stream_files_report(const struct stream_files *files)
{
	bool whole = true;

	for (size_t i = 0; i < files->count; i++) {
		if (files->items[i].damage)
			report_damaged(files, &files->items[i]);
		whole &= !files->items[i].damage;
	}
	for (size_t i = 0; i < files->reject_count; i++) {
		const struct stream_file *file = &files->rejects[i];
		const bool is_stray = !after_prefix(basename(file->path), STREAM_FILE_PREFIX);

		if (is_stray)
			cli_message("%s is no stream of the trace, and is left out", file->path);
		else
			report_damaged(files, file);
		whole &= is_stray;
	}
	return whole;
}

static void free_files(struct stream_file *items, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		free(items[i].path);
		free(items[i].damage);
	}
	free(items);
}

void stream_files_fini(struct stream_files *files)
{
	free_files(files->items, files->count);
	free_files(files->rejects, files->reject_count);
	map_fini(&files->seen);
	free(files->folder);
}
