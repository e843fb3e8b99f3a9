/* The address space of another process. Objects are read from memory: their files may be gone. */
#ifndef CLI_ATTACH_SPACE_H
#define CLI_ATTACH_SPACE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define BUILD_ID_SIZE 64

struct region {
	uint64_t start, end;
};

/* An ELF object that is loaded there. */
struct module {
	char *path; /* as the maps give it */
	uint64_t base, bias;
	Elf64_Phdr *segments;
	size_t segment_count;
	uint64_t sections_end; /* of their table, as an offset in the file */
};

struct space {
	int memory; /* a descriptor */
	struct region *regions;
	size_t region_count;
	struct module *modules;
	size_t module_count;
};

/* It takes the same permission as ptrace(), and disturbs nothing. Returns 0 or a negative errno. */
int space_open(struct space *space, pid_t pid);
void space_close(struct space *space);

bool space_read(const struct space *space, uint64_t address, void *bytes, size_t size);
bool space_write(const struct space *space, uint64_t address, const void *bytes, size_t size);

/* The mapping that holds an address, or NULL. */
const struct region *space_region_at(const struct space *space, uint64_t address);

/* The module whose code holds an address, or NULL. */
const struct module *space_module_at(const struct space *space, uint64_t address);

/* The first whose file's name starts so, or NULL. */
const struct module *space_module_named(const struct space *space, const char *prefix);

bool module_is_named(const struct module *module, const char *prefix);

/* The address of a symbol that the module exports, or 0. */
uint64_t module_symbol(const struct space *space, const struct module *module, const char *name);

/* Zeros if it has none. */
void module_build_id(const struct space *space, const struct module *module,
		     unsigned char id[BUILD_ID_SIZE]);

/* Executable bytes that nothing uses: the rest of the page in which the module's code ends. */
struct region module_slack(const struct module *module);

#endif
