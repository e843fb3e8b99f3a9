#include "cli/record/trace-file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

struct twin_name {
	char text[48];
};

static struct twin_name twin_name(const struct trace_file *file)
{
	struct twin_name name;

	snprintf(name.text, sizeof(name.text), ".%s.twin", file->name);
	return name;
}

struct trace_file trace_file_named(int folder_fd, const char *name, bool has_twin)
{
	struct trace_file file = {
		.folder_fd = folder_fd, .fd = -1, .has_twin = has_twin, .twin_fd = -1};

	snprintf(file.name, sizeof(file.name), "%s", name);
	return file;
}

static int create(const struct trace_file *file, const char *name)
{
	const int fd = openat(file->folder_fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd >= 0 && file->is_locked)
		flock(fd, LOCK_EX);
	return fd;
}

void trace_file_reopen(struct trace_file *file, off_t size)
{
	file->fd = openat(file->folder_fd, file->name, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
	file->size = size;
}

bool trace_file_create(struct trace_file *file)
{
	file->fd = create(file, file->name);
	return file->fd >= 0;
}

/* Returns the offset after the last byte, or -1. */
static off_t write_parts(int fd, struct iovec *parts, int count, off_t offset)
{
	while (count) {
		ssize_t done = pwritev(fd, parts, count, offset);

		if (done < 0 && errno == EINTR)
			continue;
		if (done < 0)
			return -1;
		offset += done;
		for (; count && (size_t)done >= parts->iov_len; count--)
			done -= parts++->iov_len;
		if (count) {
			parts->iov_base = (char *)parts->iov_base + done;
			parts->iov_len -= done;
		}
	}
	return offset;
}

static bool update_twin(struct trace_file *file)
{
	if (file->twin_fd < 0) {
		trace_file_drop_twin(file);
		file->twin_fd = create(file, twin_name(file).text);
	}
	while (file->twin_fd >= 0 && file->twin_size < file->size) {
		off_t from_off = file->twin_size;
		const ssize_t done = copy_file_range(file->fd, &from_off, file->twin_fd,
						     &file->twin_size, file->size - from_off, 0);

		if (!done)
			errno = EIO;
		if (done <= 0)
			return false;
	}
	return file->twin_fd >= 0;
}

static bool append_through_twin(struct trace_file *file, struct iovec *parts, int count)
{
	const int old_fd = file->fd;
	const off_t size =
		update_twin(file) ? write_parts(file->twin_fd, parts, count, file->size) : -1;

	if (size < 0 || renameat2(file->folder_fd, twin_name(file).text, file->folder_fd,
				  file->name, old_fd < 0 ? 0 : RENAME_EXCHANGE))
		return false;
	file->fd = file->twin_fd;
	file->twin_fd = old_fd;
	file->twin_size = file->size;
	file->size = size;
	return true;
}

bool trace_file_append(struct trace_file *file, struct iovec *parts, int count)
{
	off_t size;

	if (file->has_twin)
		return append_through_twin(file, parts, count);
	if (file->fd < 0 && !trace_file_create(file))
		return false;
	size = write_parts(file->fd, parts, count, file->size);
	if (size >= 0)
		file->size = size;
	return size >= 0;
}

bool trace_file_take_back(struct trace_file *file)
{
	trace_file_drop_twin(file);
	return file->fd < 0 || !ftruncate(file->fd, file->size);
}

void trace_file_drop_twin(struct trace_file *file)
{
	if (file->has_twin)
		unlinkat(file->folder_fd, twin_name(file).text, 0);
	if (file->twin_fd >= 0)
		close(file->twin_fd);
	file->twin_fd = -1;
	file->twin_size = 0;
}

bool trace_file_close(struct trace_file *file)
{
	const int fd = file->fd;

	trace_file_drop_twin(file);
	file->fd = -1;
	return fd < 0 || !close(fd);
}

uint64_t trace_file_disk_size(const struct trace_file *file, uint64_t more)
{
	const uint64_t twin_size = !file->has_twin ? 0 : more ? file->size : file->twin_size;

	return disk_size(file->size + more) + disk_size(twin_size);
}
