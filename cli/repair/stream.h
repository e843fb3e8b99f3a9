/* Finding the packets and events that a damaged stream file still holds. */
#ifndef CLI_REPAIR_STREAM_H
#define CLI_REPAIR_STREAM_H

#include "cli/repair/trial.h"

/* For packets that start with a struct ctf_packet_header, as those of LTTng and ours do. */
struct pieces stream_salvage(struct trial *trial, const struct damaged_file *file);

/* For any other kind: the longest start of the file that ends where a packet does. */
struct pieces stream_salvage_start(struct trial *trial, const struct damaged_file *file);

/* Whether any packet in the file has more than a header. */
bool stream_has_events(const struct damaged_file *file);

#endif
