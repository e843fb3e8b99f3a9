/*
 * Probes on functions and SDT sites. See lttng_userspace_probe_location_function_create(3) and
 * lttng_userspace_probe_location_attach(3).
 *
 * Contract: exported symbols. They never change. liblttng-ctl exports most of the same names, so
 * a program links with one library or the other.
 */
#ifndef LTTNG_UST_USERSPACE_PROBE_H
#define LTTNG_UST_USERSPACE_PROBE_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct lttng_userspace_probe_location;
struct lttng_userspace_probe_location_lookup_method;
struct lttng_userspace_probe;

enum lttng_userspace_probe_location_status {
	LTTNG_USERSPACE_PROBE_LOCATION_STATUS_INVALID = -1,
	LTTNG_USERSPACE_PROBE_LOCATION_STATUS_OK = 0
};

enum lttng_userspace_probe_location_type {
	LTTNG_USERSPACE_PROBE_LOCATION_TYPE_UNKNOWN = -1,
	LTTNG_USERSPACE_PROBE_LOCATION_TYPE_FUNCTION = 0,
	LTTNG_USERSPACE_PROBE_LOCATION_TYPE_TRACEPOINT = 1 /* an SDT site */
};

enum lttng_userspace_probe_location_lookup_method_type {
	LTTNG_USERSPACE_PROBE_LOCATION_LOOKUP_METHOD_TYPE_UNKNOWN = -1,
	LTTNG_USERSPACE_PROBE_LOCATION_LOOKUP_METHOD_TYPE_FUNCTION_DEFAULT = 0,
	LTTNG_USERSPACE_PROBE_LOCATION_LOOKUP_METHOD_TYPE_FUNCTION_ELF = 1,
	LTTNG_USERSPACE_PROBE_LOCATION_LOOKUP_METHOD_TYPE_TRACEPOINT_SDT = 2
};

enum lttng_userspace_probe_location_function_instrumentation_type {
	LTTNG_USERSPACE_PROBE_LOCATION_FUNCTION_INSTRUMENTATION_TYPE_UNKNOWN = -1,
	LTTNG_USERSPACE_PROBE_LOCATION_FUNCTION_INSTRUMENTATION_TYPE_ENTRY = 0,
	LTTNG_USERSPACE_PROBE_LOCATION_FUNCTION_INSTRUMENTATION_TYPE_RETURN = 1,
	LTTNG_USERSPACE_PROBE_LOCATION_FUNCTION_INSTRUMENTATION_TYPE_ENTRY_RETURN = 2
};

enum lttng_userspace_probe_attach_flag {
	/* Where no jump is safe, use a breakpoint. The library then handles SIGTRAP. */
	LTTNG_USERSPACE_PROBE_ATTACH_ALLOW_TRAP = 1
};

/* Lookup methods */

struct lttng_userspace_probe_location_lookup_method *
lttng_userspace_probe_location_lookup_method_function_elf_create(void);
struct lttng_userspace_probe_location_lookup_method *
lttng_userspace_probe_location_lookup_method_tracepoint_sdt_create(void);
void lttng_userspace_probe_location_lookup_method_destroy(
	struct lttng_userspace_probe_location_lookup_method *method);
enum lttng_userspace_probe_location_lookup_method_type
lttng_userspace_probe_location_lookup_method_get_type(
	const struct lttng_userspace_probe_location_lookup_method *method);

/* Locations. A new one owns `method`; after a failure, which gives NULL, the caller still does. */

struct lttng_userspace_probe_location *lttng_userspace_probe_location_function_create(
	const char *path, const char *function,
	struct lttng_userspace_probe_location_lookup_method *method);
struct lttng_userspace_probe_location *lttng_userspace_probe_location_tracepoint_create(
	const char *path, const char *provider, const char *name,
	struct lttng_userspace_probe_location_lookup_method *method);
void lttng_userspace_probe_location_destroy(struct lttng_userspace_probe_location *location);

/* What a getter returns belongs to the location. One of the wrong type gives NULL or -1. */

enum lttng_userspace_probe_location_type
lttng_userspace_probe_location_get_type(const struct lttng_userspace_probe_location *location);
const struct lttng_userspace_probe_location_lookup_method *
lttng_userspace_probe_location_get_lookup_method(
	const struct lttng_userspace_probe_location *location);

const char *lttng_userspace_probe_location_function_get_binary_path(
	const struct lttng_userspace_probe_location *location);
int lttng_userspace_probe_location_function_get_binary_fd(
	const struct lttng_userspace_probe_location *location);
const char *lttng_userspace_probe_location_function_get_function_name(
	const struct lttng_userspace_probe_location *location);
enum lttng_userspace_probe_location_function_instrumentation_type
lttng_userspace_probe_location_function_get_instrumentation_type(
	const struct lttng_userspace_probe_location *location);

/* It does change the location. The `const` is that of lttng-tools' declaration. */
enum lttng_userspace_probe_location_status
lttng_userspace_probe_location_function_set_instrumentation_type(
	const struct lttng_userspace_probe_location *location,
	enum lttng_userspace_probe_location_function_instrumentation_type type);

const char *lttng_userspace_probe_location_tracepoint_get_binary_path(
	const struct lttng_userspace_probe_location *location);
int lttng_userspace_probe_location_tracepoint_get_binary_fd(
	const struct lttng_userspace_probe_location *location);
const char *lttng_userspace_probe_location_tracepoint_get_provider_name(
	const struct lttng_userspace_probe_location *location);
const char *lttng_userspace_probe_location_tracepoint_get_probe_name(
	const struct lttng_userspace_probe_location *location);

/* Probing the calling process, while its other threads run */

/* Returns 0, or a negative errno with nothing attached. The probe does not need the location. */
int lttng_userspace_probe_location_attach(const struct lttng_userspace_probe_location *location,
					  unsigned int flags, struct lttng_userspace_probe **probe);

/* Also frees the probe. Accepts NULL. */
void lttng_userspace_probe_detach(struct lttng_userspace_probe *probe);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
