#include "cli/attach/proc.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/allocate.h"

static bool pids_have(const struct pids *pids, pid_t pid)
{
	for (size_t i = 0; i < pids->count; i++) {
		if (pids->items[i] == pid)
			return true;
	}
	return false;
}

void pids_add(struct pids *pids, pid_t pid)
{
	if (!pids_have(pids, pid))
		APPEND(pids->items, pids->count, pid);
}

char *proc_text(pid_t pid, const char *name)
{
	char *path = format("/proc/%d/%s", pid, name), *text = NULL;
	FILE *file = fopen(path, "re");
	size_t size = 0;

	free(path);
	if (!file || getdelim(&text, &size, '\0', file) < 0) {
		free(text);
		text = must(strdup(""));
	}
	if (file)
		fclose(file);
	return text;
}

int64_t proc_status(pid_t pid, const char *key, unsigned int nth, int base)
{
	char *status = proc_text(pid, "status"), *line = format("\n%s:", key);
	char *at = strstr(status, line);
	int64_t value = -1;

	if (at) {
		at += strlen(line);
		do
			value = (int64_t)strtoull(at, &at, base);
		while (nth--);
	}
	free(line);
	free(status);
	return value;
}

char proc_state(pid_t pid)
{
	char *stat = proc_text(pid, "stat");
	const char *name_end = strrchr(stat, ')');
	const char state = (char)(name_end ? name_end[2] : 0);

	free(stat);
	return state;
}

char *proc_name(pid_t pid)
{
	char *name = proc_text(pid, "comm");

	if (*name)
		name[strlen(name) - 1] = '\0';
	return name;
}

static struct pids numbers_in(const char *path)
{
	struct pids found = {0};
	DIR *folder = opendir(path);

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid > 0)
			APPEND(found.items, found.count, pid);
	}
	if (folder)
		closedir(folder);
	return found;
}

struct pids proc_threads(pid_t pid)
{
	char *path = format("/proc/%d/task", pid);
	const struct pids threads = numbers_in(path);

	free(path);
	return threads;
}

void proc_add_descendants(struct pids *pids)
{
	const struct pids all = numbers_in("/proc");
	pid_t *parents = must(calloc(all.count + 1, sizeof(*parents)));

	for (size_t i = 0; i < all.count; i++)
		parents[i] = (pid_t)proc_status(all.items[i], "PPid", 0, 10);
	for (size_t parent = 0; parent < pids->count; parent++) {
		for (size_t i = 0; i < all.count; i++) {
			if (parents[i] == pids->items[parent] && all.items[i] != getpid() &&
			    proc_state(all.items[i]) != 'Z')
				pids_add(pids, all.items[i]);
		}
	}
	free(parents);
	free(all.items);
}

bool proc_shares(pid_t pid, const char *name, const char *ours)
{
	char *path = format("/proc/%d/%s", pid, name);
	struct stat theirs, own;
	const bool is_same = !stat(path, &theirs) && !stat(ours, &own) &&
			     theirs.st_dev == own.st_dev && theirs.st_ino == own.st_ino;

	free(path);
	return is_same;
}
