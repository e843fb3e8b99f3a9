#include "liblttng-ust/emit/notify.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "common/trigger/counter.h"
#include "common/trigger/queue.h"
#include "liblttng-ust-common/lock.h"

struct notifier_sink {
	struct notifier_sink *next;
	struct queue *queue; /* NULL until the first notifier */
	struct counter_part errors;
	bool is_retired;
};

void notifier_send(const struct notifier *notifier, const unsigned char *captures, size_t size)
{
	struct queue *queue = __atomic_load_n(&notifier->sink->queue, __ATOMIC_ACQUIRE);

	if (!queue || !queue_push(queue, notifier->token, captures, size))
		counter_increment(&notifier->sink->errors, notifier->error_idx);
}

int sink_create(struct notifier_sink **list, struct notifier_sink **result)
{
	struct notifier_sink *sink = calloc(1, sizeof(*sink));

	if (!sink)
		return -ENOMEM;
	lttng_ust_lock();
	sink->next = *list;
	*list = sink;
	lttng_ust_unlock();
	*result = sink;
	return 0;
}

int sink_set_queue(struct notifier_sink *sink, int fd)
{
	struct queue *queue;

	if (sink->queue)
		return -EEXIST;
	queue = mmap(NULL, sizeof(*queue), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (queue == MAP_FAILED)
		return -errno;
	__atomic_store_n(&sink->queue, queue, __ATOMIC_RELEASE);
	return 0;
}

/* The daemon sums a counter's parts, so one is enough. */
int sink_set_counter(struct notifier_sink *sink, int fd)
{
	return sink->errors.cells ? 0 : counter_map(&sink->errors, fd);
}

static void unlink_and_free(struct notifier_sink **place)
{
	struct notifier_sink *sink = *place;

	lttng_ust_lock();
	*place = sink->next;
	if (sink->queue)
		munmap(sink->queue, sizeof(*sink->queue));
	counter_unmap(&sink->errors);
	free(sink);
	lttng_ust_unlock();
}

void sink_destroy(struct notifier_sink **list, struct notifier_sink *sink)
{
	while (*list != sink)
		list = &(*list)->next;
	unlink_and_free(list);
}

void sinks_retire(struct notifier_sink *list)
{
	for (; list; list = list->next)
		list->is_retired = true;
}

void sinks_collect(struct notifier_sink **list)
{
	while (*list) {
		if ((*list)->is_retired)
			unlink_and_free(list);
		else
			list = &(*list)->next;
	}
}
