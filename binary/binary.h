/* What can be probed in an ELF file. Addresses are those of the file, before loading. */
#ifndef BINARY_BINARY_H
#define BINARY_BINARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "binary/file.h"

struct probe_function {
	const char *name; /* as the linker knows it */
	uint64_t address;
	uint64_t size;
	bool indirect;   /* an IFUNC: the address is its resolver's */
	bool is_adopted; /* only a separate debug file names it */
};

struct probe_key {
	uint64_t hash;
	const struct probe_function *function;
	char *demangled; /* or NULL */
	char *plain;     /* or NULL */
};

struct probe_sdt_site {
	const char *provider;
	const char *name;
	const char *operands;
	uint64_t address;
	uint64_t semaphore; /* or 0 */
};

struct probe_binary {
	struct elf_file file;
	struct probe_function *functions; /* sorted by name, then by address */
	size_t function_count;
	struct probe_key *keys; /* see probe_binary_index(); or NULL */
	struct probe_sdt_site *sites;
	size_t site_count;
	const char *soname; /* or NULL */
	uint64_t entry;
	bool is_go;
	struct probe_binary *debug; /* or NULL */
};

/* Keeps no descriptor. Returns 0, -ENOEXEC for a damaged or foreign file, or another -errno. */
int probe_binary_open(const char *path, struct probe_binary **binary,
		      struct probe_problem *problem) MUST_CHECK;
void probe_binary_close(struct probe_binary *binary);

/* Fails as that does for a file that is no program or library, but reads no symbols. */
int probe_binary_check(const char *path, struct probe_problem *problem) MUST_CHECK;

/* The same as probe_binary_open() for a file that is open. `path` names it in messages. */
int probe_binary_read(int fd, const char *path, struct probe_binary **binary,
		      struct probe_problem *problem) MUST_CHECK;

/*
 * Finds a variable for an operand of the site at `site`. Returns 0, -ENOENT, or -ENOTUNIQ when
 * the name alone cannot tell which one is meant.
 */
int probe_binary_find_symbol(const struct probe_binary *binary, const char *name, uint64_t site,
			     uint64_t *address) MUST_CHECK;

/* Adds the functions of a separate debug file, and takes it over. Returns 0 or -ENOMEM. */
int probe_binary_adopt(struct probe_binary *binary, struct probe_binary *debug) MUST_CHECK;

#endif
