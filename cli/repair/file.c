#include "cli/repair/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/figure.h"
#include "cli/base/message.h"

bool damaged_file_open(struct damaged_file *file, const char *folder, const char *name)
{
	struct stat status;
	int fd;

	*file = (struct damaged_file){folder, name, format("%s/%s", folder, name), MAP_FAILED, 0};
	fd = open(file->path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0 && !fstat(fd, &status)) {
		file->size = status.st_size;
		file->bytes =
			file->size ? mmap(NULL, file->size, PROT_READ, MAP_SHARED, fd, 0) : "";
	}
	if (file->bytes == MAP_FAILED) {
		cli_message("cannot read '%s': %m", file->path);
		free(file->path);
	}
	if (fd >= 0)
		close(fd);
	return file->bytes != MAP_FAILED;
}

void damaged_file_close(struct damaged_file *file)
{
	if (file->size)
		munmap((void *)file->bytes, file->size);
	free(file->path);
}

static bool put(FILE *out, const void *bytes, size_t size)
{
	return fwrite(bytes, 1, size, out) == size;
}

bool pieces_write(const struct damaged_file *file, const struct piece *pieces, size_t count,
		  FILE *out)
{
	for (const struct piece *piece = pieces; count; count--, piece++) {
		const size_t head = piece->is_packet ? CTF_PACKET_HEADER_SIZE : 0;

		if (!put(out, &piece->header, head) ||
		    !put(out, file->bytes + piece->off + head, piece->size - head))
			return false;
	}
	return true;
}

/* A hidden file beside the damaged one, with its owner and mode. */
struct draft {
	char *path;
	FILE *out; /* NULL if it could not be made */
};

static struct draft draft_create(const struct damaged_file *file)
{
	struct draft draft = {format("%s/.%s.cut", file->folder, file->name), NULL};
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	struct stat old;
	int fd;

	for (unsigned int n = 2; (fd = open(draft.path, flags, 0600)) < 0 && errno == EEXIST; n++) {
		free(draft.path);
		draft.path = format("%s/.%s.cut.%u", file->folder, file->name, n);
	}
	if (fd < 0)
		return draft;
	if (!stat(file->path, &old) && !fchown(fd, old.st_uid, old.st_gid))
		fchmod(fd, old.st_mode & ACCESSPERMS);
	draft.out = must(fdopen(fd, "w"));
	return draft;
}

/* With a target, the draft takes its place. One that is not whole is removed. Keeps errno. */
static bool draft_finish(struct draft *draft, bool is_whole, const char *target)
{
	int error;

	is_whole = is_whole && !fflush(draft->out) && !fsync(fileno(draft->out)) &&
		   (!target || !rename(draft->path, target));
	error = errno;
	if (draft->out)
		fclose(draft->out);
	if (draft->out && !is_whole)
		unlink(draft->path);
	free(draft->path);
	errno = error;
	return is_whole;
}

static bool save_gaps(const struct damaged_file *file, const struct pieces *pieces)
{
	struct draft draft = draft_create(file);
	bool is_whole = draft.out;
	size_t off = 0;

	for (size_t i = 0; is_whole && i < pieces->count; i++) {
		is_whole = put(draft.out, file->bytes + off, pieces->items[i].off - off);
		off = pieces->items[i].off + pieces->items[i].size;
	}
	if (draft_finish(&draft, is_whole && put(draft.out, file->bytes + off, file->size - off),
			 NULL))
		return true;
	cli_message("cannot keep a copy of what is cut from '%s': %m", file->path);
	return false;
}

/* Needs no room on the disk. Only the last piece may differ from what the file holds. */
static bool cut_in_place(const struct damaged_file *file, const struct piece *last, size_t size)
{
	const int fd = open(file->path, O_WRONLY | O_CLOEXEC);
	bool is_cut;

	if (fd < 0)
		return false;
	is_cut = (!last || !last->is_partial ||
		  pwrite(fd, &last->header, CTF_PACKET_HEADER_SIZE, (off_t)last->off) ==
			  CTF_PACKET_HEADER_SIZE) &&
		 !ftruncate(fd, (off_t)size);
	return !close(fd) && is_cut;
}

static bool rewrite(const struct damaged_file *file, const struct pieces *pieces)
{
	struct draft draft = draft_create(file);

	return draft_finish(
		&draft, draft.out && pieces_write(file, pieces->items, pieces->count, draft.out),
		file->path);
}

bool damaged_file_keep(const struct damaged_file *file, const struct pieces *pieces)
{
	const struct piece *last = pieces->count ? &pieces->items[pieces->count - 1] : NULL;
	const uint32_t magic = CTF_PACKET_MAGIC;
	bool is_start = true, is_torn;
	size_t size = 0;

	for (size_t i = 0; i < pieces->count; i++) {
		is_start &= pieces->items[i].off == size;
		size += pieces->items[i].size;
	}
	/* The end of one packet may go unsaved, as on a full disk. More may hold whole packets. */
	is_torn = is_start &&
		  (size == file->size ||
		   !memmem(file->bytes + size + 1, file->size - size - 1, &magic, sizeof(magic)));
	if (size < file->size && !save_gaps(file, pieces) && !is_torn)
		return false;
	if (!(is_start ? cut_in_place(file, last, size) : rewrite(file, pieces))) {
		cli_message("cannot cut '%s': %m", file->path);
		return false;
	}
	cli_message("%s: cut %s bytes that were %s", file->path, grouped(file->size - size).text,
		    is_torn ? "incomplete" : "damaged");
	return true;
}

bool damaged_file_replace(const struct damaged_file *file, const void *bytes, size_t size)
{
	struct draft draft;

	if (!save_gaps(file, &(struct pieces){0}))
		return false;
	draft = draft_create(file);
	if (!draft_finish(&draft, draft.out && put(draft.out, bytes, size), file->path)) {
		cli_message("cannot write '%s': %m", file->path);
		return false;
	}
	cli_message("%s: kept the declarations that were whole", file->path);
	return true;
}
