/* Locations: descriptions of where a probe goes. */
#include "liblttng-ust-userspace-probe/location.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TYPE(name) LTTNG_USERSPACE_PROBE_LOCATION_TYPE_##name
#define METHOD(name) LTTNG_USERSPACE_PROBE_LOCATION_LOOKUP_METHOD_TYPE_##name
#define INSTRUMENTATION(name) LTTNG_USERSPACE_PROBE_LOCATION_FUNCTION_INSTRUMENTATION_TYPE_##name

static struct lttng_userspace_probe_location_lookup_method *
create_method(enum lttng_userspace_probe_location_lookup_method_type type)
{
	struct lttng_userspace_probe_location_lookup_method *method = malloc(sizeof(*method));

	if (method)
		method->type = type;
	return method;
}

struct lttng_userspace_probe_location_lookup_method *
lttng_userspace_probe_location_lookup_method_function_elf_create(void)
{
	return create_method(METHOD(FUNCTION_ELF));
}

struct lttng_userspace_probe_location_lookup_method *
lttng_userspace_probe_location_lookup_method_tracepoint_sdt_create(void)
{
	return create_method(METHOD(TRACEPOINT_SDT));
}

void lttng_userspace_probe_location_lookup_method_destroy(
	struct lttng_userspace_probe_location_lookup_method *method)
{
	free(method);
}

enum lttng_userspace_probe_location_lookup_method_type
lttng_userspace_probe_location_lookup_method_get_type(
	const struct lttng_userspace_probe_location_lookup_method *method)
{
	return method ? method->type : METHOD(UNKNOWN);
}

static struct lttng_userspace_probe_location *
create(const char *path, const char *provider, const char *name,
       struct lttng_userspace_probe_location_lookup_method *method)
{
	struct lttng_userspace_probe_location *location;

	if (!path || !name || !method ||
	    method->type != (provider ? METHOD(TRACEPOINT_SDT) : METHOD(FUNCTION_ELF))) {
		errno = EINVAL;
		return NULL;
	}
	location = calloc(1, sizeof(*location));
	if (!location)
		return NULL;
	location->type = provider ? TYPE(TRACEPOINT) : TYPE(FUNCTION);
	location->path = strdup(path);
	location->provider = provider ? strdup(provider) : NULL;
	location->name = strdup(name);
	location->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (!location->path || (provider && !location->provider) || !location->name ||
	    location->fd < 0) {
		lttng_userspace_probe_location_destroy(location);
		return NULL;
	}
	location->method = method;
	return location;
}

struct lttng_userspace_probe_location *lttng_userspace_probe_location_function_create(
	const char *path, const char *function,
	struct lttng_userspace_probe_location_lookup_method *method)
{
	return create(path, NULL, function, method);
}

struct lttng_userspace_probe_location *lttng_userspace_probe_location_tracepoint_create(
	const char *path, const char *provider, const char *name,
	struct lttng_userspace_probe_location_lookup_method *method)
{
	return create(path, provider, provider ? name : NULL, method);
}

void lttng_userspace_probe_location_destroy(struct lttng_userspace_probe_location *location)
{
	if (!location)
		return;
	if (location->fd >= 0)
		close(location->fd);
	free(location->method);
	free(location->path);
	free(location->provider);
	free(location->name);
	free(location);
}

enum lttng_userspace_probe_location_type
lttng_userspace_probe_location_get_type(const struct lttng_userspace_probe_location *location)
{
	return location ? location->type : TYPE(UNKNOWN);
}

const struct lttng_userspace_probe_location_lookup_method *
lttng_userspace_probe_location_get_lookup_method(
	const struct lttng_userspace_probe_location *location)
{
	return location ? location->method : NULL;
}

static bool is_function(const struct lttng_userspace_probe_location *location)
{
	return location && location->type == TYPE(FUNCTION);
}

static bool is_tracepoint(const struct lttng_userspace_probe_location *location)
{
	return location && location->type == TYPE(TRACEPOINT);
}

const char *lttng_userspace_probe_location_function_get_binary_path(
	const struct lttng_userspace_probe_location *location)
{
	return is_function(location) ? location->path : NULL;
}

int lttng_userspace_probe_location_function_get_binary_fd(
	const struct lttng_userspace_probe_location *location)
{
	return is_function(location) ? location->fd : -1;
}

const char *lttng_userspace_probe_location_function_get_function_name(
	const struct lttng_userspace_probe_location *location)
{
	return is_function(location) ? location->name : NULL;
}

const char *lttng_userspace_probe_location_tracepoint_get_binary_path(
	const struct lttng_userspace_probe_location *location)
{
	return is_tracepoint(location) ? location->path : NULL;
}

int lttng_userspace_probe_location_tracepoint_get_binary_fd(
	const struct lttng_userspace_probe_location *location)
{
	return is_tracepoint(location) ? location->fd : -1;
}

const char *lttng_userspace_probe_location_tracepoint_get_provider_name(
	const struct lttng_userspace_probe_location *location)
{
	return is_tracepoint(location) ? location->provider : NULL;
}

const char *lttng_userspace_probe_location_tracepoint_get_probe_name(
	const struct lttng_userspace_probe_location *location)
{
	return is_tracepoint(location) ? location->name : NULL;
}

enum lttng_userspace_probe_location_function_instrumentation_type
lttng_userspace_probe_location_function_get_instrumentation_type(
	const struct lttng_userspace_probe_location *location)
{
	return is_function(location) ? location->instrumentation : INSTRUMENTATION(UNKNOWN);
}

enum lttng_userspace_probe_location_status
lttng_userspace_probe_location_function_set_instrumentation_type(
	const struct lttng_userspace_probe_location *location,
	enum lttng_userspace_probe_location_function_instrumentation_type type)
{
	if (!is_function(location) || type < INSTRUMENTATION(ENTRY) ||
	    type > INSTRUMENTATION(ENTRY_RETURN))
		return LTTNG_USERSPACE_PROBE_LOCATION_STATUS_INVALID;
	((struct lttng_userspace_probe_location *)location)->instrumentation = type;
	return LTTNG_USERSPACE_PROBE_LOCATION_STATUS_OK;
}
