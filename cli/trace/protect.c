#include "cli/trace/protect.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/words.h"
#include "cli/trace/index.h"
#include "common/ctf/format.h"

#define MAX_LINKS 40

/* A stream, or metadata: in packets, as CTF 1.8's text, or as CTF 2's. */
static bool is_ctf_file(const char *path)
{
	union {
		uint32_t magic;
		char text[16];
	} start = {.text = ""};
	struct stat status;
	bool is_read;
	int fd;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	is_read = read(fd, start.text, sizeof(start.text) - 1) > 0;
	close(fd);
	return is_read &&
	       (start.magic == CTF_PACKET_MAGIC || start.magic == CTF_METADATA_MAGIC ||
		after_prefix(start.text, "/* CTF 1") || after_prefix(start.text, "\x1e{"));
}

static bool is_in_trace(const char *folder)
{
	char *place = realpath(folder, NULL);
	const char *name = place ? strrchr(place, '/') + 1 : "";
	char *own = format("%s/metadata", folder), *above = format("%s/../metadata", folder);
	const bool is_trace =
		is_ctf_file(own) ||
		((!strcmp(name, "index") || !strcmp(name, INDEX_FOLDER)) && is_ctf_file(above));

	free(own);
	free(above);
	free(place);
	return is_trace;
}

/* A link is written through, even one whose target does not exist yet. */
static bool leads_into_trace(const char *path, int links_left)
{
	char *copy = must(strdup(path)), target[PATH_MAX] = "";
	const char *folder = dirname(copy);
	bool is_in = is_in_trace(folder);

	if (!is_in && links_left && readlink(path, target, sizeof(target) - 1) > 0) {
		char *next = format("%s/%s", target[0] == '/' ? "" : folder, target);

		is_in = leads_into_trace(next, links_left - 1);
		free(next);
	}
	free(copy);
	return is_in;
}

bool protect_traces_from(const char *path)
{
	if (is_ctf_file(path))
		cli_message("'%s' is a file of a trace, and is never written over; give -o another "
			    "name",
			    path);
	else if (leads_into_trace(path, MAX_LINKS))
		cli_message("'%s' is inside a trace, where readers would take it for a damaged "
			    "stream; give -o a place outside it",
			    path);
	else
		return true;
	return false;
}
