#include "cli/repair/trial.h"

#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/remove.h"

bool trial_init(struct trial *trial)
{
	/* Memory comes before /tmp, which may be on the disk that has filled. */
	const char *parent = getenv("TMPDIR") ?: access("/dev/shm", W_OK) ? "/tmp" : "/dev/shm";

	*trial = (struct trial){format("%s/lttng-ust-recover-XXXXXX", parent), false};
	if (mkdtemp(trial->folder))
		return true;
	cli_message("cannot create a folder in '%s': %m; set TMPDIR to another", parent);
	free(trial->folder);
	return false;
}

void trial_fini(struct trial *trial)
{
	remove_tree(trial->folder);
	free(trial->folder);
}

static struct verdict try_file(struct trial *trial, const char *name,
			       const struct damaged_file *file, const struct piece *pieces,
			       size_t count)
{
	struct verdict verdict = {0};
	bool is_written;
	char *path;
	FILE *out;

	if (trial->has_failed)
		return verdict;
	path = format("%s/%s", trial->folder, name);
	out = fopen(path, "we");
	is_written = out && pieces_write(file, pieces, count, out);
	if ((out && fclose(out)) || !is_written) {
		cli_message("cannot write '%s': %m; set TMPDIR to a folder with more room", path);
		trial->has_failed = true;
	} else {
		trial->has_failed = !verify_trace(trial->folder, &verdict);
	}
	free(path);
	return verdict;
}

struct verdict trial_of_metadata(struct trial *trial, const struct damaged_file *file,
				 const struct piece *pieces, size_t count)
{
	return try_file(trial, "metadata", file, pieces, count);
}

struct verdict trial_of_stream(struct trial *trial, const struct damaged_file *file,
			       const struct piece *pieces, size_t count)
{
	return try_file(trial, "stream", file, pieces, count);
}
