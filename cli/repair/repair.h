/* Making a damaged trace readable, with as much of it as can be trusted. */
#ifndef CLI_REPAIR_REPAIR_H
#define CLI_REPAIR_REPAIR_H

enum repair_outcome {
	REPAIR_NOT_NEEDED,
	REPAIR_DONE,
	REPAIR_FAILED,
};

/* For one folder with a `metadata` file. It says what it cuts, and why it fails. */
enum repair_outcome repair_trace(const char *folder);

#endif
