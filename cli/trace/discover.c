#include "cli/trace/discover.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/map.h"
#include "cli/base/message.h"
#include "common/ctf/format.h"

struct search {
	struct words *folders;
	struct map seen; /* folders, by device and inode: links may lead to one twice */
	/* Of the present path. */
	bool is_empty;
	bool has_trace;
	bool has_fault;
};

static void look_for_metadata(struct search *search, const char *folder)
{
	char *path = format("%s/metadata", folder);
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode)) {
		free(path);
		return;
	}
	if (access(path, R_OK)) {
		cli_message_once("cannot read %s: %m", path);
		search->has_fault = true;
	} else if (!status.st_size) {
		cli_message_once(
			"%s is empty, so the trace cannot be decoded; is its session still "
			"running?",
			path);
		search->has_fault = true;
	} else {
		words_add(search->folders, must(strdup(folder)));
		search->has_trace = true;
	}
	free(path);
}

static void enter(struct search *search, FTS *tree, FTSENT *entry)
{
	const uint64_t key[] = {entry->fts_statp->st_dev, entry->fts_statp->st_ino};

	if (map_find(&search->seen, key, sizeof(key))) {
		search->has_trace |= search->folders->count;
		fts_set(tree, entry, FTS_SKIP);
		return;
	}
	map_add(&search->seen, key, sizeof(key));
	look_for_metadata(search, entry->fts_path);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static void walk(struct search *search, FTS *tree)
{
	for (FTSENT *entry; (entry = fts_read(tree));) {
		search->is_empty &= entry->fts_level == FTS_ROOTLEVEL;
		if (entry->fts_info == FTS_D) {
			enter(search, tree, entry);
		} else if (entry->fts_info == FTS_SLNONE) {
			cli_message_once("%s is a link that leads nowhere", entry->fts_path);
		} else if ((entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
			    entry->fts_info == FTS_NS) &&
			   strcmp(entry->fts_name, "lost+found") != 0) {
			cli_message_once("cannot read %s: %s", entry->fts_path,
					 strerror(entry->fts_errno));
			search->has_fault |= entry->fts_errno != ELOOP;
		}
	}
}

static bool search_under(struct search *search, char *path)
{
	struct stat status;
	FTS *tree;

	if (stat(path, &status)) {
		cli_message("cannot open the trace %s: %m", path);
		return false;
	}
	if (!S_ISDIR(status.st_mode)) {
		cli_message("%s is a file, but a trace is a folder", path);
		return false;
	}
	search->is_empty = true;
	search->has_fault = search->has_trace = false;
	tree = must(fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names));
	walk(search, tree);
	fts_close(tree);
	if (!search->has_fault && !search->has_trace)
		cli_message_once("%s holds no trace: %s", path,
				 search->is_empty ? "the folder is empty"
						  : "there is no metadata file in it");
	return !search->has_fault && search->has_trace;
}

bool discover_traces(char *const *paths, struct words *folders)
{
	struct search search = {.folders = folders};
	bool is_whole = true;

	for (; *paths; paths++)
		is_whole &= search_under(&search, *paths);
	map_fini(&search.seen);
	return is_whole;
}

/* Tracers number their streams: `channel0_1`. One of those that is unlike the rest is damaged. */
static bool is_stray(int folder_fd, const char *name)
{
	const char *number = strrchr(name, '_');
	uint32_t magic = 0;
	struct stat status;
	int fd;

	if (name[0] == '.' || !strcmp(name, "metadata") ||
	    (number && number[1] && !number[1 + strspn(number + 1, "0123456789")]))
		return false;
	if (fstatat(folder_fd, name, &status, 0))
		return true;
	if (!S_ISREG(status.st_mode) || !status.st_size)
		return false;
	fd = openat(folder_fd, name, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return true;
	if (read(fd, &magic, sizeof(magic)) != sizeof(magic))
		magic = 0;
	close(fd);
	return magic != CTF_PACKET_MAGIC && magic != __builtin_bswap32(CTF_PACKET_MAGIC);
}

static void link_into(const char *copy, const char *real_folder, const char *name)
{
	char *from = format("%s/%s", real_folder, name), *to = format("%s/%s", copy, name);

	if (symlink(from, to))
		cli_message_once("cannot link to %s: %m", from);
	free(from);
	free(to);
}

char *discover_copy_without_strays(const char *path, struct words *strays)
{
	char *real = realpath(path, NULL), *copy = NULL;
	DIR *folder = real ? opendir(real) : NULL;
	struct words kept = {0};

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		if (is_stray(dirfd(folder), entry->d_name))
			words_add(strays, format("%s/%s", path, entry->d_name));
		else if (entry->d_name[0] != '.')
			words_add(&kept, strdup(entry->d_name));
	}
	if (strays->count && kept.count > 1) {
		copy = format("%s/lttng-ust-XXXXXX", getenv("TMPDIR") ?: "/tmp");
		if (!mkdtemp(copy)) {
			free(copy);
			copy = NULL;
		}
	}
	for (size_t i = 0; copy && i < kept.count; i++)
		link_into(copy, real, kept.items[i]);
	if (folder)
		closedir(folder);
	words_fini(&kept);
	free(real);
	return copy;
}

void discover_remove_copy(const char *copy)
{
	DIR *folder = opendir(copy);

	for (const struct dirent *entry; folder && (entry = readdir(folder));)
		unlinkat(dirfd(folder), entry->d_name, 0);
	if (folder)
		closedir(folder);
	rmdir(copy);
}
