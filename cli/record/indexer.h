/* Making the entries of a trace's index, which cli/trace/index.h describes. */
#ifndef CLI_RECORD_INDEXER_H
#define CLI_RECORD_INDEXER_H

#include "cli/base/text.h"
#include "cli/record/sink.h"
#include "common/ctf/format.h"

/* Any thread may use it. */
struct indexer;

struct indexer *indexer_create(void);

/* Takes all the metadata so far. */
void indexer_declare(struct indexer *indexer, const char *text, size_t size);

/* For a packet that is written at `packet_off` with this header. The result is for text_fini(). */
struct text indexer_entry(struct indexer *indexer, const struct packet *packet,
			  const struct ctf_packet_header *header, uint64_t packet_off);

#endif
