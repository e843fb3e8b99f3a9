/* The packet headers of traces from this tracer or from LTTng, as seen without a decoder. */
#ifndef CLI_TRACE_HEADERS_H
#define CLI_TRACE_HEADERS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether this metadata declares those of struct ctf_packet_header. */
bool headers_are_known(const char *metadata, size_t size);

/* Whether a packet's size is 0, as a crash may leave it. libbabeltrace2 never gets past one. */
bool headers_hold_endless_packet(const char *folder);

/* Whether the metadata ends in the middle of a packet. The same library loops on that too. */
bool headers_show_torn_metadata(const char *folder);

#endif
