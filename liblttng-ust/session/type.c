#include "liblttng-ust/session/type.h"

#include "common/schema/schema.h"
#include "common/schema/flatten.h"

static struct table types;

struct event_type *type_get(const struct lttng_ust_schema_event *schema)
{
	uint64_t hash = schema_hash(schema);
	struct event_type *type;

	TABLE_FOR_EACH (node, &types, hash) {
		type = CONTAINER_OF(node, struct event_type, node);
		if (schema_equal(type->schema, schema)) {
			type->references++;
			return type;
		}
	}
	type = malloc(sizeof(*type));
	if (!type)
		return NULL;
	*type = (struct event_type){
		.schema = schema_copy(schema),
		.references = 1,
		.has_hidden = schema_has_hidden(schema),
		.has_columns = flat_schema_has_columns(schema),
	};
	if (type->schema && !table_add(&types, &type->node, hash))
		return type;
	free(type->schema);
	free(type);
	return NULL;
}

static void type_destroy(struct rcu_garbage *garbage)
{
	struct event_type *type = CONTAINER_OF(garbage, struct event_type, garbage);

	free(type->schema);
	free(type);
}

void type_put(struct event_type *type)
{
	if (!type || --type->references)
		return;
	table_remove(&types, &type->node);
	lttng_ust_rcu_retire(&type->garbage, type_destroy);
}

struct event_id *ids_find(const struct table *ids, const struct event_type *type)
{
	TABLE_FOR_EACH (node, ids, type->node.hash) {
		struct event_id *id = CONTAINER_OF(node, struct event_id, node);

		if (id->type == type)
			return id;
	}
	return NULL;
}

struct event_id *ids_add(struct table *ids, struct event_type *type)
{
	struct event_id *id = malloc(sizeof(*id));

	if (!id)
		return NULL;
	*id = (struct event_id){.type = type, .value = -EAGAIN, .state = EVENT_ID_ASKED};
	if (table_add(ids, &id->node, type->node.hash)) {
		free(id);
		return NULL;
	}
	type->references++;
	return id;
}

static void id_release(struct table_node *node)
{
	struct event_id *id = CONTAINER_OF(node, struct event_id, node);

	type_put(id->type);
	free(id);
}

void ids_clear(struct table *ids)
{
	table_clear(ids, id_release);
}
