#include "cli/repair/repair.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/base/words.h"
#include "cli/repair/metadata.h"
#include "cli/repair/stream.h"
#include "cli/trace/headers.h"
#include "cli/trace/state.h"

struct repair {
	const char *folder;
	int folder_fd;
	struct words streams; /* every file that readers take for one */
	struct trial trial;
	bool has_known_headers; /* each is a struct ctf_packet_header */
	bool is_marked;
};

static bool list_streams(struct repair *repair)
{
	DIR *folder = opendir(repair->folder);
	struct stat status;

	if (!folder) {
		cli_message("cannot read '%s': %m", repair->folder);
		return false;
	}
	for (const struct dirent *entry; (entry = readdir(folder));) {
		if (entry->d_name[0] != '.' && strcmp(entry->d_name, "metadata") != 0 &&
		    !fstatat(repair->folder_fd, entry->d_name, &status, 0) &&
		    S_ISREG(status.st_mode))
			words_add(&repair->streams, strdup(entry->d_name));
	}
	closedir(folder);
	return true;
}

/* Before the first change, so that no cut goes unmentioned if we are interrupted. */
static bool may_cut(struct repair *repair)
{
	if (repair->trial.has_failed)
		return false;
	if (!repair->is_marked && !trace_state_add(repair->folder_fd, TRACE_CUT) &&
	    errno != ENOSPC) {
		cli_message("'%s' is damaged, but cannot be changed: %m; recover a copy of it",
			    repair->folder);
		return false;
	}
	repair->is_marked = true;
	return true;
}

static bool holds_events(const struct repair *repair)
{
	bool found = false;

	for (size_t i = 0; !found && i < repair->streams.count; i++) {
		struct damaged_file file;

		if (!damaged_file_open(&file, repair->folder, repair->streams.items[i]))
			return true;
		found = stream_has_events(&file);
		damaged_file_close(&file);
	}
	return found;
}

static bool declares(const struct text *metadata, const char *word)
{
	return metadata->length && memmem(metadata->bytes, metadata->length, word, strlen(word));
}

static bool store_metadata(const struct damaged_file *file, const struct text *text)
{
	struct piece start = {.size = text->length};

	if (text->length <= file->size && !memcmp(file->bytes, text->bytes, text->length))
		return damaged_file_keep(file, &(struct pieces){&start, 1});
	return damaged_file_replace(file, text->bytes, text->length);
}

static bool repair_metadata(struct repair *repair)
{
	struct salvaged_metadata salvaged;
	struct damaged_file file;
	bool has_streams, is_sound;

	if (!damaged_file_open(&file, repair->folder, "metadata"))
		return false;
	salvaged = metadata_salvage(&repair->trial, &file);
	has_streams = declares(&salvaged.text, "event {") ||
		      declares(&salvaged.text, "event-record-class");
	repair->has_known_headers = headers_are_known(salvaged.text.bytes, salvaged.text.length);
	is_sound = salvaged.text.length && (has_streams || !holds_events(repair));
	if (!is_sound && !repair->trial.has_failed)
		cli_message(
			"'%s' ends, or is damaged, before it describes any event; nothing can be "
			"recovered",
			file.path);
	if (is_sound && salvaged.is_changed)
		is_sound = may_cut(repair) && store_metadata(&file, &salvaged.text);
	text_fini(&salvaged.text);
	damaged_file_close(&file);
	return is_sound && !repair->trial.has_failed;
}

static bool is_whole(const struct damaged_file *file, const struct pieces *kept)
{
	size_t size = 0;

	for (size_t i = 0; i < kept->count; i++) {
		if (kept->items[i].is_packet &&
		    memcmp(file->bytes + kept->items[i].off, &kept->items[i].header,
			   CTF_PACKET_HEADER_SIZE) != 0)
			return false;
		size += kept->items[i].size;
	}
	return size == file->size;
}

/* Someone's notes or export, which we must not cut. A crash leaves a stream's start, or zeros. */
static bool is_stray(const struct damaged_file *file)
{
	const uint32_t magic = CTF_PACKET_MAGIC;
	const size_t size = file->size < sizeof(magic) ? file->size : sizeof(magic);

	return memcmp(file->bytes, &magic, size) != 0 &&
	       memcmp(file->bytes, &(uint32_t){0}, size) != 0;
}

static bool repair_stream(struct repair *repair, const char *name)
{
	struct damaged_file file;
	struct pieces kept;
	bool is_sound;

	if (!damaged_file_open(&file, repair->folder, name))
		return false;
	kept = (repair->has_known_headers ? stream_salvage : stream_salvage_start)(&repair->trial,
										   &file);
	is_sound = is_whole(&file, &kept);
	if (!is_sound && !kept.count && is_stray(&file) && !repair->trial.has_failed)
		cli_message(
			"'%s' holds no packet, yet readers take it for a stream; move it out of "
			"the trace",
			file.path);
	else if (!is_sound)
		is_sound = may_cut(repair) && damaged_file_keep(&file, &kept);
	free(kept.items);
	damaged_file_close(&file);
	return is_sound;
}

/* They may be stale, or damaged too. Readers do without. */
static void remove_indexes(const struct repair *repair, const char *name)
{
	char *paths[] = {format("index/%s.idx", name), format(".index/%s", name)};

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		unlinkat(repair->folder_fd, paths[i], 0);
		free(paths[i]);
	}
}

static bool repair_files(struct repair *repair)
{
	struct verdict verdict;
	bool is_sound = true;

	if (!repair_metadata(repair))
		return false;
	for (size_t i = 0; i < repair->streams.count && !repair->trial.has_failed; i++) {
		remove_indexes(repair, repair->streams.items[i]);
		is_sound &= repair_stream(repair, repair->streams.items[i]);
	}
	if (!is_sound || repair->trial.has_failed || !verify_trace(repair->folder, &verdict))
		return false;
	if (!verdict.opens)
		cli_message("'%s' still does not open, though each of its files does; `babeltrace2 "
			    "%s` says why",
			    repair->folder, repair->folder);
	return verdict.opens;
}

static enum repair_outcome repair_locked(struct repair *repair)
{
	struct verdict verdict;
	bool is_repaired;

	if (!verify_trace(repair->folder, &verdict))
		return REPAIR_FAILED;
	if (verdict.opens)
		return REPAIR_NOT_NEEDED;
	if (!list_streams(repair) || !trial_init(&repair->trial))
		return REPAIR_FAILED;
	is_repaired = repair_files(repair);
	trial_fini(&repair->trial);
	return is_repaired ? REPAIR_DONE : REPAIR_FAILED;
}

enum repair_outcome repair_trace(const char *folder)
{
	struct repair repair = {.folder = folder,
				.folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
	const int lock_fd = repair.folder_fd < 0
				    ? -1
				    : openat(repair.folder_fd, "metadata", O_RDONLY | O_CLOEXEC);
	enum repair_outcome outcome = REPAIR_FAILED;

	if (lock_fd < 0)
		cli_message("cannot open the trace '%s': %m", folder);
	else if (flock(lock_fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		cli_message("'%s' is still being recorded", folder);
	else
		outcome = repair_locked(&repair);
	words_fini(&repair.streams);
	if (lock_fd >= 0)
		close(lock_fd);
	if (repair.folder_fd >= 0)
		close(repair.folder_fd);
	return outcome;
}
