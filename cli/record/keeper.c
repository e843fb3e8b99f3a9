#include "cli/record/keeper.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

void keeper_init(struct keeper *keeper, struct queue *queue, struct sink *sink, int folder_fd)
{
	*keeper = (struct keeper){.queue = queue,
				  .sink = sink,
				  .folder_fd = folder_fd,
				  .told_ns = INT64_MIN,
				  .decided_ns = INT64_MIN,
				  .unwritten = must(calloc(SINK_STREAM_LIMIT, sizeof(uint64_t))),
				  .spill_fd = -1};
}

static int64_t ns_of(const struct keeper *keeper, uint64_t time)
{
	return decoder_checked_ns(queue_decoder(keeper->queue), time);
}

/* The first reading of the trace's clock that is no earlier. */
static uint64_t time_of(const struct keeper *keeper, int64_t time_ns)
{
	uint64_t low = 0, high = INT64_MAX;

	while (low < high) {
		const uint64_t middle = low + (high - low) / 2;
		int64_t middle_ns;

		if (decoder_time_ns(queue_decoder(keeper->queue), middle, &middle_ns) &&
		    middle_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The first window that does not end before that time. */
static size_t find_window(const struct keeper *keeper, int64_t time_ns)
{
	size_t low = keeper->first_idx, high = keeper->window_count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (keeper->windows[middle].to_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int64_t keeper_add_window(struct keeper *keeper, struct stretch window)
{
	size_t idx, end_idx;

	window.from_ns = MAX(window.from_ns, keeper->decided_ns + 1);
	if (window.from_ns > window.to_ns)
		return window.from_ns;
	idx = end_idx = find_window(keeper, window.from_ns - 1);
	for (;
	     end_idx < keeper->window_count && keeper->windows[end_idx].from_ns - 1 <= window.to_ns;
	     end_idx++) {
		window.from_ns = MIN(window.from_ns, keeper->windows[end_idx].from_ns);
		window.to_ns = MAX(window.to_ns, keeper->windows[end_idx].to_ns);
	}
	if (idx == end_idx && !ARRAY_GROW(keeper->windows, keeper->window_count))
		must(NULL);
	memmove(&keeper->windows[idx + 1], &keeper->windows[end_idx],
		(keeper->window_count - end_idx) * sizeof(window));
	keeper->window_count += 1 - (end_idx - idx);
	keeper->windows[idx] = window;
	return window.from_ns;
}

bool keeper_has_waiting_window(const struct keeper *keeper)
{
	return keeper->window_count &&
	       keeper->windows[keeper->window_count - 1].to_ns > keeper->decided_ns;
}

/* Readers take what lies between these packets for a gap, so they go before the events. */
static void tell_of_windows(struct keeper *keeper, int64_t until_ns)
{
	for (size_t i = find_window(keeper, keeper->told_ns + 1);
	     i < keeper->window_count && keeper->told_ns < until_ns &&
	     keeper->windows[i].from_ns <= until_ns;
	     i++) {
		const struct stretch *window = &keeper->windows[i];
		const struct packet packet = {
			.cpu = WINDOWS_CPU,
			.begin = time_of(keeper, MAX(window->from_ns, keeper->told_ns)),
			.end = time_of(keeper, MIN(window->to_ns, until_ns)),
			.overwritten = window->from_ns > keeper->told_ns};

		keeper->sink->ops->write(keeper->sink, &packet);
		keeper->told_ns = MIN(window->to_ns, until_ns);
	}
}

static bool may_have_bookkeeping(const struct keeper *keeper, const struct packet *packet)
{
	return packet->id_bits & queue_decoder(keeper->queue)->bookkeeping_bits;
}

/* Leaves the events inside the windows, and those that readers need for names and addresses. */
static void cut(struct keeper *keeper, struct packet *packet, size_t idx)
{
	const struct decoder *decoder = queue_decoder(keeper->queue);
	struct cursor cursor = {.at = packet->events,
				.end = packet->events + packet->size,
				.time = packet->begin,
				.packet.end_time = packet->end};
	uint64_t last_time = packet->begin;
	struct record record;

	keeper->kept.length = 0;
	packet->event_count = 0;
	while (cursor_take_bytes(&cursor, decoder, &record) == DECODED) {
		const unsigned char *body = (const unsigned char *)record.context.field;
		unsigned char room[CTF_LONGEST_HEADER], *end = room + sizeof(room), *header;

		while (idx < keeper->window_count && keeper->windows[idx].to_ns < record.time_ns)
			idx++;
		if ((idx == keeper->window_count ||
		     record.time_ns < keeper->windows[idx].from_ns) &&
		    !decoder->types[record.type->id].is_bookkeeping)
			continue;
		header = ctf_prepend_recorder(end, record.type->id, cursor.time,
					      cursor.time - last_time);
		text_add_bytes(&keeper->kept, header, end - header);
		text_add_bytes(&keeper->kept, body, cursor.at - body);
		last_time = cursor.time;
		packet->event_count++;
	}
	packet->events = (const unsigned char *)keeper->kept.bytes;
	packet->size = keeper->kept.length;
}

static bool load(struct keeper *keeper, const struct parcel *parcel, struct packet *packet)
{
	char *room;

	if (packet->events || !packet->size)
		return true;
	room = text_room(&keeper->loaded, packet->size);
	packet->events = (const unsigned char *)room;
	return pread(keeper->spill_fd, room, packet->size, (off_t)parcel->spill_off) ==
	       (ssize_t)packet->size;
}

static void count_unwritten(struct keeper *keeper, const struct packet *packet)
{
	keeper->unwritten[packet->cpu] += packet->event_count;
	keeper->unwritten_count += packet->event_count;
}

/* Even a packet of which nothing is kept goes to the sink, since it may tell of losses. */
static void pass_on(struct keeper *keeper, const struct parcel *parcel)
{
	struct packet packet = parcel->packet;
	const int64_t begin_ns = ns_of(keeper, packet.begin), end_ns = ns_of(keeper, packet.end);
	const size_t idx = find_window(keeper, begin_ns);
	const struct stretch *window = idx < keeper->window_count ? &keeper->windows[idx] : NULL;

	tell_of_windows(keeper, MIN(end_ns, keeper->decided_ns));
	if ((!window || window->from_ns > end_ns) && !may_have_bookkeeping(keeper, &packet)) {
		packet.size = packet.event_count = 0;
	} else if (!load(keeper, parcel, &packet)) {
		count_unwritten(keeper, &packet);
		packet.size = 0;
	} else if (packet.size &&
		   (!window || window->from_ns > begin_ns || window->to_ns < end_ns)) {
		cut(keeper, &packet, idx);
	}
	keeper->left_out += parcel->packet.event_count - packet.event_count;
	packet.event_count = packet.size ? packet.event_count : 0;
	packet.lost_total += keeper->unwritten[packet.cpu];
	if (!keeper->sink->ops->write(keeper->sink, &packet))
		count_unwritten(keeper, &packet);
}

static void forget_windows_before(struct keeper *keeper, int64_t time_ns)
{
	keeper->first_idx = find_window(keeper, MIN(time_ns, keeper->told_ns));
	if (2 * keeper->first_idx <= keeper->window_count)
		return;
	keeper->window_count -= keeper->first_idx;
	memmove(keeper->windows, &keeper->windows[keeper->first_idx],
		keeper->window_count * sizeof(*keeper->windows));
	keeper->first_idx = 0;
}

static void release_oldest(struct keeper *keeper)
{
	const struct parcel *parcel = queue_oldest(keeper->queue);

	pass_on(keeper, parcel);
	if (parcel == keeper->last_spilled) {
		close(keeper->spill_fd);
		keeper->spill_fd = -1;
		keeper->spill_size = 0;
		keeper->last_spilled = NULL;
	}
	queue_remove_oldest(keeper->queue);
}

void keeper_settle(struct keeper *keeper, int64_t decided_ns, int64_t now_ns)
{
	const struct parcel *parcel;
	uint64_t floor_time;
	size_t idx;

	/* Inside a window, nothing is left to decide. */
	decided_ns = MAX(decided_ns, keeper->decided_ns);
	idx = find_window(keeper, decided_ns);
	if (idx < keeper->window_count && keeper->windows[idx].from_ns - 1 <= decided_ns)
		decided_ns = MAX(decided_ns, MIN(keeper->windows[idx].to_ns, now_ns - 1));
	keeper->decided_ns = decided_ns;
	while ((parcel = queue_oldest(keeper->queue)) && parcel->is_read &&
	       ns_of(keeper, parcel->packet.end) <= decided_ns)
		release_oldest(keeper);
	floor_time = parcel ? parcel->floor_time : queue_reached_time(keeper->queue);
	if (!floor_time)
		return;
	tell_of_windows(keeper, MIN(decided_ns, ns_of(keeper, floor_time)));
	forget_windows_before(keeper, ns_of(keeper, floor_time));
	if (keeper->sink->ops->is_awaited(keeper->sink))
		keeper->sink->ops->advance(keeper->sink, floor_time);
}

static struct parcel *oldest_in_memory(const struct keeper *keeper)
{
	return keeper->last_spilled ? keeper->last_spilled->next : queue_oldest(keeper->queue);
}

bool keeper_oldest_in_memory(const struct keeper *keeper, int64_t *end_ns)
{
	const struct parcel *parcel = oldest_in_memory(keeper);

	if (parcel)
		*end_ns = ns_of(keeper, parcel->packet.end);
	return parcel && parcel->is_read;
}

bool keeper_spill(struct keeper *keeper)
{
	struct parcel *parcel = oldest_in_memory(keeper);
	const struct packet *packet = &parcel->packet;

	if (keeper->spill_fd < 0 && keeper->folder_fd >= 0)
		keeper->spill_fd =
			openat(keeper->folder_fd, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (keeper->spill_size + packet->size > KEEPER_SPILL_LIMIT ||
	    pwrite(keeper->spill_fd, packet->events, packet->size, (off_t)keeper->spill_size) !=
		    (ssize_t)packet->size)
		return false;
	parcel->spill_off = keeper->spill_size;
	keeper->spill_size += packet->size;
	keeper->last_spilled = parcel;
	queue_unload(keeper->queue, parcel);
	return true;
}

void keeper_finish(struct keeper *keeper, int64_t now_ns)
{
	if (keeper_has_waiting_window(keeper)) {
		struct stretch *last = &keeper->windows[keeper->window_count - 1];

		last->to_ns = MAX(last->from_ns, MIN(last->to_ns, now_ns));
	}
	keeper->decided_ns = INT64_MAX;
	while (queue_oldest(keeper->queue))
		release_oldest(keeper);
	keeper->sink->ops->finish(keeper->sink, WINDOWS_CPU);
}
