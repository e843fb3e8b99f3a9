#include "liblttng-ust/control/discovery.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MAX_GENERATIONS 4096
#define MAX_WALKS 4

enum outcome {
	NO_RECORDER,
	JOINED,
	BROKEN_CHAIN,
};

static enum outcome walk(bool (*join)(const char *address))
{
	struct ancestry process;

	if (!ancestry_read(0, &process))
		return NO_RECORDER;
	for (int i = 0; i < MAX_GENERATIONS && process.parent; i++) {
		if (!ancestry_read(process.parent, &process))
			return BROKEN_CHAIN;
		if (!strcmp(process.name, DISCOVERY_PROCESS_NAME) &&
		    (join(discovery_address_of(DISCOVERY_ABSTRACT_PREFIX, &process).text) ||
		     join(discovery_address_of(DISCOVERY_PATH_PREFIX, &process).text)))
			return JOINED;
	}
	return NO_RECORDER;
}

bool discovery_search(bool (*join)(const char *address))
{
	enum outcome outcome = BROKEN_CHAIN;

	if (getauxval(AT_SECURE) || syscall(SYS_faccessat, AT_FDCWD, DISCOVERY_SIGN, F_OK))
		return false;
	/* An ancestor may end during a walk. Its children have a new parent by then. */
	for (int i = 0; i < MAX_WALKS && outcome == BROKEN_CHAIN; i++)
		outcome = walk(join);
	return outcome == JOINED;
}
