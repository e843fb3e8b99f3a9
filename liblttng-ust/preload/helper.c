/* Telling the program's calls from the tracer's. */
#include "liblttng-ust/preload/helper.h"

#include <link.h>

#include "common/base/libraries.h"

static struct {
	uintptr_t start;
	uintptr_t size;
} libraries[ARRAY_SIZE(tracer_libraries)];

static __thread bool is_recording;

static uintptr_t extent(const struct dl_phdr_info *info)
{
	uintptr_t end = 0;

	for (size_t i = 0; i < info->dlpi_phnum; i++)
		if (info->dlpi_phdr[i].p_type == PT_LOAD)
			end = info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz;
	return end;
}

static int note_library(struct dl_phdr_info *info, size_t size, void *unused)
{
	const int idx = tracer_library_idx(basename(info->dlpi_name));

	(void)size;
	(void)unused;
	if (idx >= 0) {
		libraries[idx].start = info->dlpi_addr;
		libraries[idx].size = extent(info);
	}
	return 0;
}

void helper_init(void)
{
	dl_iterate_phdr(note_library, NULL);
}

bool helper_is_tracer(const void *address)
{
	for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
		if ((uintptr_t)address - libraries[i].start < libraries[i].size)
			return true;
	return false;
}

void helper_emit(const struct lttng_ust_event *event, const void *caller, const void *bytes,
		 size_t size)
{
	if (is_recording || helper_is_tracer(caller))
		return;
	is_recording = true;
	builtin_emit(event, caller, bytes, size);
	is_recording = false;
}
