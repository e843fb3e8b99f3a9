#include "cli/loader/linkage.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <lttng/marker/abi.h>
#include <lttng/tp/lttng-ust-note.h>

#include "cli/loader/loader.h"

enum maker maker_of(const char *path)
{
	/* Each of our libraries has one of these functions, which LTTng-UST's lack. */
	static const char *const ours[] = {"lttng_ust_provider_register", "lttng_ust_clock_source",
					   "lttng_ust_ctl_filter_compile"};
	enum maker maker = MAKER_OTHER;
	struct probe_problem problem;
	struct probe_binary *library;

	if (probe_binary_open(path, &library, &problem))
		return MAKER_UNKNOWN;
	for (size_t i = 0; i < library->function_count; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(ours); j++) {
			if (!strcmp(library->functions[i].name, ours[j]))
				maker = MAKER_US;
		}
	}
	probe_binary_close(library);
	return maker;
}

/* Finds the line of a process's map whose path passes the test. For free(). */
static char *find_mapping(long pid, bool (*is_wanted)(const char *path, const char *wanted),
			  const char *wanted)
{
	char *name = format("/proc/%ld/maps", pid), *line = NULL;
	FILE *maps = fopen(name, "re");
	bool found = false;
	size_t size;

	while (maps && !found && getline(&line, &size, maps) > 0) {
		line[strcspn(line, "\n")] = '\0';
		found = strchr(line, '/') && is_wanted(strchr(line, '/'), wanted);
	}
	if (maps)
		fclose(maps);
	free(name);
	if (found)
		return line;
	free(line);
	return NULL;
}

static bool is_named(const char *path, const char *library)
{
	return library_is_named(library, strrchr(path, '/') + 1);
}

static bool is_same(const char *path, const char *other)
{
	return !strcmp(path, other);
}

char *mapped_library(long pid, const char *library)
{
	char *line = find_mapping(pid, is_named, library);
	char *path = line ? must(strdup(strchr(line, '/'))) : NULL;

	free(line);
	return path;
}

enum maker maker_of_mapped(long pid, const char *path)
{
	char *file = format("/proc/%ld/root%s", pid, path), *line = NULL;
	enum maker maker = maker_of(file);

	/* Only root may open a mapping itself, which is all that is left of a deleted file. */
	if (maker == MAKER_UNKNOWN && (line = find_mapping(pid, is_same, path))) {
		free(file);
		file = format("/proc/%ld/map_files/%.*s", pid, (int)strcspn(line, " "), line);
		maker = maker_of(file);
	}
	free(line);
	free(file);
	return maker;
}

static bool segment_notes_markers(Elf *elf, const GElf_Phdr *segment)
{
	Elf_Data *notes = elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz,
					       segment->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
	size_t owner_off, content_off;
	GElf_Nhdr note;

	for (size_t off = 0;
	     notes && (off = gelf_getnote(notes, off, &note, &owner_off, &content_off));) {
		if (note.n_type == LTTNG_UST__MARKERS_NOTE_TYPE &&
		    note.n_namesz == sizeof(LTTNG_UST__NOTE_OWNER) &&
		    !memcmp((char *)notes->d_buf + owner_off, LTTNG_UST__NOTE_OWNER, note.n_namesz))
			return true;
	}
	return false;
}

static bool file_has_markers(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool found = false;
	GElf_Phdr segment;
	Elf *elf;

	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	for (int i = 0; !found && gelf_getphdr(elf, i, &segment); i++)
		found = segment.p_type == PT_NOTE && segment_notes_markers(elf, &segment);
	elf_end(elf);
	close(fd);
	return found;
}

bool linkage_has_markers(const char *binary, const char *list)
{
	struct words libraries = {0};
	bool found = file_has_markers(binary);

	loader_list_paths(list, &libraries);
	for (size_t i = 0; !found && i < libraries.count; i++)
		found = file_has_markers(libraries.items[i]);
	words_fini(&libraries);
	return found;
}

/* A tracepoint and its provider belong to the program, which may bring them to a plugin. */
static bool is_tracers_symbol(const char *name)
{
	if (after_prefix(name, "lttng_ust_tracepoint_lttng_ust_"))
		return true;
	return after_prefix(name, "lttng_ust_") && !strstr(name, "___") &&
	       !after_prefix(name, "lttng_ust_tracepoint_provider_");
}

/* As for `ldd -r`, the loader prints "undefined symbol: NAME\t(FILE)" and runs nothing. */
void linkage_missing_symbols(const char *binary, struct words *missing)
{
	struct words lines = {0};
	char *output;

	setenv("LD_WARN", "1", 1);
	setenv("LD_BIND_NOW", "1", 1);
	output = loader_list(binary, "");
	unsetenv("LD_WARN");
	unsetenv("LD_BIND_NOW");
	words_add_split(&lines, output ?: "", "\n");
	for (size_t i = 0; i < lines.count; i++) {
		char *name = (char *)after_prefix(lines.items[i], "undefined symbol: ");
		char *file = name ? strstr(name, "\t(") : NULL;

		if (!file)
			continue;
		*file = '\0';
		file += strlen("\t(");
		if (is_tracers_symbol(name))
			words_add(missing,
				  format("%s, for %.*s", name, (int)strlen(file) - 1, file));
	}
	words_fini(&lines);
	free(output);
}
