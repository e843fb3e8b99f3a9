/* Exit statuses. */
#ifndef CLI_BASE_STATUS_H
#define CLI_BASE_STATUS_H

enum cli_status {
	CLI_OK = 0,
	CLI_FAILED = 1,
	CLI_USAGE = 2,
};

/* As with env(1), so that the command's own statuses stay apart from ours. */
enum record_status {
	RECORD_NOT_STRICT = 123,
	RECORD_FAILED = 125,
	RECORD_CANNOT_RUN = 126,
	RECORD_NOT_FOUND = 127,
};

#endif
