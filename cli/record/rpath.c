#include "cli/record/rpath.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

static const char *find_in_section(Elf *elf, Elf_Scn *section)
{
	const char *rpath = NULL;
	GElf_Shdr header;
	GElf_Dyn entry;
	Elf_Data *data;

	if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
		return NULL;
	data = elf_getdata(section, NULL);
	for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
		if (entry.d_tag == DT_RUNPATH)
			return NULL;
		if (entry.d_tag == DT_RPATH)
			rpath = elf_strptr(elf, header.sh_link, entry.d_un.d_val);
	}
	return rpath;
}

char *rpath_read(const char *program)
{
	const int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	const char *rpath = NULL;
	Elf_Scn *section = NULL;
	char *copy;
	Elf *elf;

	if (fd < 0)
		return NULL;
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	while (!rpath && (section = elf_nextscn(elf, section)))
		rpath = find_in_section(elf, section);
	copy = rpath ? strdup(rpath) : NULL;
	elf_end(elf);
	close(fd);
	return copy;
}
