#include "liblttng-ust/control/link/handle.h"

#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/emit/notify.h"

struct handle *handle_find(const struct link *link, int32_t number)
{
	struct table_node *node = table_find(&link->objects, (uint32_t)number);

	return node ? CONTAINER_OF(node, struct handle, node) : NULL;
}

int handle_add(struct link *link, int32_t number, enum handle_kind kind, struct handle *parent,
	       struct handle **result)
{
	struct handle *handle;
	int error = -ENOMEM;

	if (handle_find(link, number))
		return -EEXIST;
	lttng_ust_lock();
	handle = calloc(1, sizeof(*handle));
	if (handle)
		error = table_add(&link->objects, &handle->node, (uint32_t)number);
	if (error) {
		free(handle);
	} else {
		handle->number = number;
		handle->kind = kind;
		handle->parent = parent;
		if (parent) {
			handle->sibling = parent->first_child;
			parent->first_child = handle;
		}
		*result = handle;
	}
	lttng_ust_unlock();
	return error;
}

static void free_handle(struct table_node *node)
{
	struct handle *handle = CONTAINER_OF(node, struct handle, node);

	if (handle->kind == HANDLE_LIST)
		listing_fini(&handle->listing);
	free(handle);
}

static void remove_tree_locked(struct link *link, struct handle *handle)
{
	for (struct handle *child = handle->first_child, *next; child; child = next) {
		next = child->sibling;
		remove_tree_locked(link, child);
	}
	table_remove(&link->objects, &handle->node);
	free_handle(&handle->node);
}

void handle_remove(struct link *link, struct handle *handle)
{
	lttng_ust_lock();
	if (handle->parent) {
		struct handle **place = &handle->parent->first_child;

		while (*place != handle)
			place = &(*place)->sibling;
		*place = handle->sibling;
	}
	remove_tree_locked(link, handle);
	lttng_ust_unlock();
}

void handle_release(struct link *link, struct handle *handle)
{
	switch (handle->kind) {
	case HANDLE_SESSION:
		session_destroy(handle->session);
		break;
	case HANDLE_CHANNEL:
		channel_destroy(handle->channel);
		break;
	case HANDLE_MAP:
		map_destroy(handle->map);
		break;
	case HANDLE_RULE:
		rule_destroy(handle->rule);
		break;
	case HANDLE_GROUP:
		for (struct handle *child = handle->first_child; child; child = child->sibling)
			rule_destroy(child->rule);
		sink_destroy(&link->sinks, handle->sink);
		break;
	case HANDLE_LIST:
		break;
	}
	handle_remove(link, handle);
}

void handles_forget(struct link *link)
{
	lttng_ust_lock();
	table_clear(&link->objects, free_handle);
	lttng_ust_unlock();
}
