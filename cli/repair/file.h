/* A file of a damaged trace: reading it, and cutting it without destroying what is cut. */
#ifndef CLI_REPAIR_FILE_H
#define CLI_REPAIR_FILE_H

#include <stdbool.h>
#include <stdio.h>

#include "common/ctf/format.h"

struct damaged_file {
	const char *folder;
	const char *name;
	char *path;
	const unsigned char *bytes;
	size_t size;
};

/* A part of a file that stays. */
struct piece {
	size_t off;
	size_t size;
	bool is_packet;  /* `header` stands for its first bytes */
	bool is_partial; /* the packet had more */
	struct ctf_packet_header header;
};

/* In the order of the file. Starts as zeros. */
struct pieces {
	struct piece *items;
	size_t count;
};

/* These print the cause on failure. */
bool damaged_file_open(struct damaged_file *file, const char *folder, const char *name);
void damaged_file_close(struct damaged_file *file);

/* Leaves only these pieces in the file, and the rest in a hidden one. */
bool damaged_file_keep(const struct damaged_file *file, const struct pieces *pieces);

/* Gives the file other bytes, and keeps all the old ones in a hidden file. */
bool damaged_file_replace(const struct damaged_file *file, const void *bytes, size_t size);

/* Writes pieces of the file to a stream. False with errno on failure. */
bool pieces_write(const struct damaged_file *file, const struct piece *pieces, size_t count,
		  FILE *out);

#endif
