/* The live status line. It takes the terminal's last row, and the command's output the rest. */
#ifndef CLI_RECORD_STATUS_H
#define CLI_RECORD_STATUS_H

#include "cli/record/buffers.h"

#define STATUS_PERIOD_MS 250

struct status {
	bool is_enabled;
	bool has_colour;
	bool is_snapshot;
	unsigned int rows; /* of the terminal, while the last is ours; else 0 */
	int64_t started_ms;
	int64_t drawn_ms;
	uint64_t size; /* of the trace */
};

void status_init(struct status *status, const struct options *options);

/* Draws the line if one is due. */
void status_update(struct status *status, const struct buffers *buffers, const struct sink *sink);

/* Gives the row back, until the next update. */
void status_hide(struct status *status);

#endif
