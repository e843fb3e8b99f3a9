#include "liblttng-ust/control/listener/endpoint.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ROOT_FOLDER "/var/run/lttng"
#define BEACON_FOLDER "/dev/shm"

static bool is_root(enum daemon_idx idx)
{
	return idx == DAEMON_ROOT || idx == DAEMON_ROOT_2_15;
}

static const char *folder_of(enum daemon_idx idx)
{
	return !is_root(idx) ? settings.daemon_folder : settings.has_one_daemon ? "" : ROOT_FOLDER;
}

static const char *number_of(enum daemon_idx idx)
{
	return idx < DAEMON_ROOT_2_15 ? "8" : "11";
}

void endpoint_socket(enum daemon_idx idx, char path[SETTINGS_ADDRESS_BYTES])
{
	static const char name[] = "/lttng-ust-sock-";
	const char *folder = folder_of(idx), *number = number_of(idx);

	*path = '\0';
	if (*folder && strlen(folder) + sizeof(name) + strlen(number) <= SETTINGS_ADDRESS_BYTES)
		stpcpy(stpcpy(stpcpy(path, folder), name), number);
}

/* The modes are LTTng-UST's: root's daemon takes the object over from whoever came first. */
bool endpoint_beacon(enum daemon_idx idx, struct beacon_place *place)
{
	const char *folder = settings.has_one_daemon ? folder_of(idx) : BEACON_FOLDER;
	char *end;

	if (!*folder_of(idx))
		return false;
	end = stpcpy(stpcpy(stpcpy(place->path, folder), "/lttng-ust-wait-"), number_of(idx));
	place->mode = is_root(idx) ? 0666 : 0600;
	place->must_be_ours = !is_root(idx) && !settings.has_one_daemon;
	if (!place->must_be_ours)
		return true;
	snprintf(end, sizeof("-4294967295"), "-%u", getuid());
	/* Root's daemon always takes the first address, so root has no beacon of its own. */
	return getuid();
}
