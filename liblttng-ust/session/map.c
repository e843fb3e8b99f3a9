/* Maps: counters in the daemon's memory, and the keys that name their cells. */
#include <string.h>

#include "common/base/array.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/session/objects.h"
#include "liblttng-ust/session/route.h"

struct map_key {
	struct table_node node;
	int64_t cell; /* or -ENOSPC, or another negative errno until the daemon has answered */
	uint64_t asked_serial;
	char text[];
};

int map_create(struct session *session, struct channel_address address, struct wire_map settings,
	       struct map **result)
{
	struct counter_part *parts;
	struct map *map;

	if (!session->owner->ops->ask_key || !settings.cpu_count ||
	    settings.cpu_count > RING_MAX_COUNT)
		return -EINVAL;
	map = malloc(sizeof(*map) + settings.cpu_count * sizeof(*parts));
	if (!map)
		return -ENOMEM;
	parts = memset(map + 1, 0, settings.cpu_count * sizeof(*parts));
	lttng_ust_lock();
	*map = (struct map){.next = session->maps,
			    .session = session,
			    .address = address,
			    .coalesces = settings.coalesces,
			    .tally = {parts, settings.cpu_count}};
	session->maps = map;
	lttng_ust_unlock();
	*result = map;
	return 0;
}

int map_add_cells(struct map *map, uint32_t cpu, int fd)
{
	int error;

	if (cpu >= map->tally.part_count || map->tally.parts[cpu].cells)
		return -EINVAL;
	lttng_ust_lock();
	error = counter_map(&map->tally.parts[cpu], fd);
	map->mapped_count += !error;
	map->session->owner->changed |= map->rules != NULL;
	lttng_ust_unlock();
	return error;
}

static void free_key(struct table_node *node)
{
	free(CONTAINER_OF(node, struct map_key, node));
}

void map_free(struct rcu_garbage *garbage)
{
	struct map *map = CONTAINER_OF(garbage, struct map, garbage);

	for (uint32_t cpu = 0; cpu < map->tally.part_count; cpu++)
		counter_unmap(&map->tally.parts[cpu]);
	table_clear(&map->keys, free_key);
	free(map);
}

/* Leaves a text in the buffer, unless that fails. */
static void spell_key(struct wire_cursor tokens, const char *name, struct buffer *key)
{
	const size_t provider_length = strcspn(name, ":");
	const char *event = name[provider_length] ? name + provider_length + 1 : name;

	while (tokens.left && !tokens.failed) {
		const uint32_t token = wire_get_u32(&tokens);
		const char *text = token == WIRE_TOKEN_TEXT
					   ? wire_get_text(&tokens, WIRE_MAX_KEY_LENGTH)
					   : event;

		if (token == WIRE_TOKEN_PROVIDER)
			buffer_add(key, name, provider_length);
		else if (!tokens.failed)
			buffer_add(key, text, strlen(text));
	}
	key->failed |= tokens.failed || key->size > WIRE_MAX_KEY_LENGTH;
	buffer_add(key, "", 1);
}

static struct map_key *find_key(const struct map *map, const char *text)
{
	TABLE_FOR_EACH (node, &map->keys, table_hash_text(0, text)) {
		struct map_key *key = CONTAINER_OF(node, struct map_key, node);

		if (!strcmp(key->text, text))
			return key;
	}
	return NULL;
}

static struct map_key *add_key(struct map *map, const char *text)
{
	struct map_key *key = malloc(sizeof(*key) + strlen(text) + 1);

	if (!key || table_add(&map->keys, &key->node, table_hash_text(0, text))) {
		free(key);
		return NULL;
	}
	key->cell = -EAGAIN;
	key->asked_serial = 0;
	stpcpy(key->text, text);
	return key;
}

static struct map_key *key_of(const struct rule *rule, const char *event_name, bool may_add)
{
	struct map_key *key = NULL;
	struct buffer text = {0};

	spell_key(rule->key, event_name, &text);
	if (!text.failed)
		key = find_key(rule->map, (const char *)text.data);
	if (!text.failed && !key && may_add)
		key = add_key(rule->map, (const char *)text.data);
	buffer_fini(&text);
	return key;
}

int64_t map_cell(const struct rule *rule, const char *event_name)
{
	const struct map_key *key = key_of(rule, event_name, false);

	return key ? key->cell : -ENOENT;
}

struct questions {
	uint64_t serial;
	struct map_key **keys;
	size_t count;
	int error;
};

static void add_questions(struct questions *questions, const struct map *map,
			  const struct lttng_ust_schema_event *schema)
{
	for (const struct rule *rule = map->rules; rule; rule = rule->next) {
		struct map_key *key;

		if (!rule_selects(rule, schema))
			continue;
		key = key_of(rule, schema->name, true);
		if (!key || !ARRAY_GROW(questions->keys, questions->count)) {
			questions->error = -ENOMEM;
		} else if (key->cell < 0 && key->cell != -ENOSPC &&
			   key->asked_serial != questions->serial) {
			key->asked_serial = questions->serial;
			questions->keys[questions->count++] = key;
		}
	}
}

int map_sync(struct map *map, uint64_t since_serial)
{
	static uint64_t last_serial;
	const struct owner *owner = map->session->owner;
	struct questions questions = {.serial = ++last_serial};

	if (map->mapped_count < map->tally.part_count)
		return 0;
	for (struct lttng_ust_registration *r = registry_since(since_serial); r; r = r->newer) {
		for (uint32_t i = 0; i < r->count; i++)
			add_questions(&questions, map, &r->events[i]->schema);
	}
	for (size_t i = 0; i < questions.count; i++) {
		struct map_key *key = questions.keys[i];
		int64_t cell;

		lttng_ust_unlock();
		cell = owner->ops->ask_key(owner->link, map->address, map->tally.parts->count,
					   key->text);
		lttng_ust_lock();
		key->cell = cell;
	}
	free(questions.keys);
	return questions.error;
}
