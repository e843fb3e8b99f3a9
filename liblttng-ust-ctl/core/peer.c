/* No call tells us that a socket is closed, so an entry lasts until its number is reused. */
#include "liblttng-ust-ctl/core/peer.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/base/table.h"
#include "common/wire/socket.h"

struct entry {
	struct table_node node; /* its hash is the descriptor */
	struct peer peer;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct table entries;

static struct entry *find_or_add_locked(uint64_t sock)
{
	struct table_node *node = table_find(&entries, sock);
	struct entry *entry =
		node ? CONTAINER_OF(node, struct entry, node) : calloc(1, sizeof(*entry));

	if (!node && entry && table_add(&entries, &entry->node, sock)) {
		free(entry);
		return NULL;
	}
	return entry;
}

struct peer *peer_of(int sock)
{
	struct entry *entry;

	if (sock < 0)
		return NULL;
	pthread_mutex_lock(&lock);
	entry = find_or_add_locked(sock);
	pthread_mutex_unlock(&lock);
	return entry ? &entry->peer : NULL;
}

void peer_reset(int sock)
{
	struct peer *peer = peer_of(sock);

	if (!peer)
		return;
	buffer_fini(&peer->body);
	free(peer->channels);
	free(peer->enums);
	*peer = (struct peer){0};
}

struct peer *peer_serving(int sock, enum wire_type type)
{
	struct peer *peer = peer_of(sock);

	return peer && peer->request.type == type ? peer : NULL;
}

int peer_reply(int sock, enum wire_type type, int32_t answer, int result)
{
	struct wire_exchange exchange = wire_exchange_on(sock, PEER_PATIENCE_MS);
	struct peer *peer = peer_serving(sock, type);
	struct wire_header header = {.type = WIRE_REPLY, .handle = answer};

	if (!peer)
		return 0;
	peer->request.type = 0;
	header.serial = peer->request.serial;
	header.value = result > 0 ? -result : result;
	return wire_send(&exchange, header, NULL, -1);
}
