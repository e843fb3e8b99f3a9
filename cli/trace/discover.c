#include "cli/trace/discover.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/message.h"

enum finding {
	FOUND_NOTHING,
	FOUND_TRACE,
	FOUND_FAULT,
};

static enum finding look_for_metadata(const char *folder)
{
	char *path = format("%s/metadata", folder);
	enum finding finding = FOUND_FAULT;
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		finding = FOUND_NOTHING;
	else if (access(path, R_OK))
		cli_message("cannot read %s: %m", path);
	else if (!status.st_size)
		cli_message("%s is empty, so the trace cannot be decoded; is its session still "
			    "running?",
			    path);
	else
		finding = FOUND_TRACE;
	free(path);
	return finding;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool walk(FTS *tree, struct words *folders, bool *is_empty)
{
	for (FTSENT *entry; (entry = fts_read(tree));) {
		enum finding finding;

		*is_empty &= entry->fts_level == FTS_ROOTLEVEL;
		if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
			cli_message("cannot read %s: %s", entry->fts_path,
				    strerror(entry->fts_errno));
			return false;
		}
		finding = entry->fts_info == FTS_D ? look_for_metadata(entry->fts_path)
						   : FOUND_NOTHING;
		if (finding == FOUND_FAULT)
			return false;
		if (finding == FOUND_TRACE)
			words_add(folders, must(strdup(entry->fts_path)));
	}
	return true;
}

bool discover_traces(const char *path, struct words *folders)
{
	bool is_empty = true, readable;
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
	tree = must(fts_open((char *[]){(char *)path, NULL},
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names));
	readable = walk(tree, folders, &is_empty);
	fts_close(tree);
	if (readable && !folders->count)
		cli_message("%s holds no trace: %s", path,
			    is_empty ? "the folder is empty" : "there is no metadata file in it");
	return readable && folders->count;
}
