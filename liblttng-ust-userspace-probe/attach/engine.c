/*
 * Keeps attachments in force as objects come and go.
 *
 * The loader calls an empty function, for debuggers, whenever its list changes. We probe that.
 * Interposing dlopen() instead would change whose RUNPATH the loader follows.
 */
#include "liblttng-ust-userspace-probe/attach/engine.h"

#include <dlfcn.h>
#include <errno.h>
#include <lttng/ust-fork.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include "common/base/process.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust-userspace-probe/attach/ask.h"
#include "liblttng-ust-userspace-probe/attach/events.h"
#include "liblttng-ust-userspace-probe/attach/files.h"
#include "liblttng-ust-userspace-probe/attach/imports.h"
#include "liblttng-ust-userspace-probe/attach/loader.h"
#include "liblttng-ust-userspace-probe/attach/report.h"
#include "liblttng-ust-userspace-probe/attach/targets.h"
#include "liblttng-ust-userspace-probe/patch/memory.h"
#include "liblttng-ust-userspace-probe/patch/passing.h"

#define UNLOAD_WAIT_MS 1000
#define STACK_SIZE ((size_t)1 << 20)

enum occasion {
	ON_REQUEST,
	ON_LOAD, /* the loader waits for us, so a new object cannot be running */
	ON_INIT, /* likewise, and it has been relocated */
};

/* What a thread had before it began our work. */
struct shift {
	sigset_t signals;
	int cancel_state;
	bool was_muted;
};

/* The loader's lock may be held when this is taken, so its holder must not ask for that one. */
static struct fork_lock lock = FORK_LOCK_INIT(250);
static struct attachment *attachments;
static bool has_tried_watching, is_watching_loader;

static void serve(struct object *object, struct attachment *first, enum occasion occasion);

static void take_lock(void)
{
	bool was_muted = own_work_set(true);

	lttng_ust_private_fork_lock_take(&lock);
	own_work_set(was_muted);
}

static void drop_lock(void)
{
	bool was_muted = own_work_set(true);

	lttng_ust_private_fork_lock_drop(&lock);
	own_work_set(was_muted);
}

/* A signal handler would find its probes muted, or the code half patched. */
static void begin(struct shift *shift)
{
	static const int synchronous[] = {SIGTRAP, SIGSEGV, SIGBUS, SIGSYS};
	sigset_t signals;

	shift->was_muted = own_work_set(true);
	sigfillset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(synchronous); i++)
		sigdelset(&signals, synchronous[i]);
	pthread_sigmask(SIG_BLOCK, &signals, &shift->signals);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &shift->cancel_state);
	take_lock();
}

/* Once the loader has said that it will unmap, nothing but its next report is safe. */
static void begin_request(struct shift *shift)
{
	begin(shift);
	for (int i = 0; i < UNLOAD_WAIT_MS && loader_is_in(RT_DELETE); i++) {
		drop_lock();
		usleep(1000);
		take_lock();
	}
}

/* The thread may have little room left on its own stack. Its signals must be blocked. */
static void call_with_room(void (*work)(void *), void *argument)
{
	/* Valgrind would take a switch to a stack nearby for a huge frame. */
	char *stack = lttng_ust_private_is_under_valgrind()
			      ? MAP_FAILED
			      : mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);

	if (stack == MAP_FAILED) {
		work(argument);
		return;
	}
	arch_call_on_stack(work, argument, stack + STACK_SIZE);
	munmap(stack, STACK_SIZE);
}

static void register_events(void *batch)
{
	const int error = lttng_ust_provider_register(batch);

	if (error)
		report_problem("cannot register the events of probes: %s", strerror(-error));
}

static void end(const struct shift *shift)
{
	struct lttng_ust_provider *batch = events_take_batch();

	memory_forget_permissions();
	drop_lock();
	if (batch)
		call_with_room(register_events, batch);
	pthread_setcancelstate(shift->cancel_state, NULL);
	own_work_set(shift->was_muted);
	pthread_sigmask(SIG_SETMASK, &shift->signals, NULL);
}

static void serve_new_objects(enum occasion occasion)
{
	for (struct object *object = objects_refresh(); object; object = object->next) {
		if (object->is_new)
			serve(object, attachments, occasion);
		object->is_new = false;
	}
}

static void serve_loaded(void *unused __attribute__((unused)))
{
	serve_new_objects(ON_LOAD);
}

static void on_loader_change(const struct point *point __attribute__((unused)))
{
	struct shift shift;

	begin(&shift);
	if (!loader_is_in(RT_ADD) && !loader_is_in(RT_DELETE) && !lock.is_torn)
		call_with_room(serve_loaded, NULL);
	end(&shift);
}

static void serve_relocated(void *point)
{
	for (struct object *object = objects_first(); object; object = object->next) {
		if (object->init_point == point) {
			object->init_point = NULL;
			serve(object, attachments, ON_INIT);
		}
	}
}

static void on_init(const struct point *point)
{
	struct shift shift;

	begin(&shift);
	call_with_room(serve_relocated, (void *)point);
	end(&shift);
}

static void on_spawn(const struct point *point __attribute__((unused)))
{
	lttng_ust_shared_vm_begin();
}

static void after_spawn(const struct point *point __attribute__((unused)))
{
	lttng_ust_shared_vm_end();
}

static int add_actions(struct visit *visit, uint64_t address, void (*before)(const struct point *),
		       void (*after)(const struct point *), struct probe_problem *problem)
{
	struct point *point;
	int error = hooks_open_point(visit, address, PROBE_FUNCTION, false, &point, problem);

	if (error)
		return error;
	if ((after && hooks_add_action(point, HOOK_ON_RETURN, after)) ||
	    hooks_add_action(point, HOOK_ON_ARRIVAL, before))
		return probe_out_of_memory(problem);
	return 0;
}

/* The child of posix_spawn(), and so of system() and popen(), runs libc on its parent's TLS. */
static void guard_spawns(struct visit *visit)
{
	static const char *const names[] = {"posix_spawn", "posix_spawnp", "pidfd_spawn",
					    "pidfd_spawnp"};
	const struct probe_binary *binary = visit->binary;
	struct probe_problem problem;

	if (!visit->object->patches || !binary->soname || strncmp(binary->soname, "libc.", 5) != 0)
		return;
	for (size_t i = 0; i < binary->function_count; i++) {
		for (size_t j = 0; j < ARRAY_SIZE(names); j++) {
			if (strcmp(binary->functions[i].name, names[j]) == 0 &&
			    add_actions(visit, binary->functions[i].address, on_spawn, after_spawn,
					&problem))
				report_problem("events inside %s() may be wrong: %s", names[j],
					       problem.text);
		}
	}
}

static void defer_to_init(struct visit *visit)
{
	struct probe_problem problem = {"it has no initialization function"};
	struct object *object = visit->object;
	uint64_t address;

	if (elf_file_dynamic(&visit->binary->file, DT_INIT, &address) &&
	    !add_actions(visit, address, on_init, NULL, &problem))
		object->init_point = patch_find_applied(object->bias + address, PROBE_FUNCTION);
	else
		report_problem("refused to probe what must be relocated first in %s: %s",
			       object->path, problem.text);
}

static bool is_single_threaded(void)
{
	struct stat tasks;

	/* That folder has a link for each thread, and two more. */
	return __libc_single_threaded || (!stat("/proc/self/task", &tasks) && tasks.st_nlink == 3);
}

static bool is_loading(const struct object *object, enum occasion occasion)
{
#if __GLIBC_PREREQ(2, 35)
	struct dl_find_object found;

	for (size_t i = 0; occasion != ON_INIT && i < object->segment_count; i++) {
		if (object->segments[i].p_type == PT_LOAD)
			return _dl_find_object((void *)(object->bias + object->segments[i].p_vaddr),
					       &found) != 0;
	}
	return false;
#else
	return !object->is_main && occasion == ON_LOAD;
#endif
}

static int begin_visit(struct visit *visit, struct object *object, enum occasion occasion,
		       struct probe_problem *problem)
{
	*visit = (struct visit){.object = object, .is_loading = is_loading(object, occasion)};
	visit->is_quiet = (occasion == ON_LOAD && visit->is_loading) || is_single_threaded();
	return files_read(object, &visit->binary, problem);
}

static void end_visit(struct visit *visit)
{
	imports_destroy(visit->imports);
	arch_code_destroy(visit->code);
	probe_binary_close(visit->binary);
}

static void report_unreadable(const struct object *object, struct attachment *first, int error,
			      const struct probe_problem *problem)
{
	bool is_wanted = false;

	for (struct attachment *attachment = first; attachment; attachment = attachment->next) {
		if (probe_matches_object(attachment->spec, object->path, NULL)) {
			attachment->error = error;
			is_wanted = true;
		}
	}
	if (is_wanted)
		report_problem("cannot look for probes: %s", problem->text);
}

static void report_if_rebuilt(const struct object *object, const struct attachment *attachment)
{
	if (!object->is_rebuilt)
		return;
	while (attachment && !probe_matches_object(attachment->spec, object->path, NULL))
		attachment = attachment->next;
	if (attachment)
		report_problem("only the exported functions of %s can be probed: its file was "
			       "replaced, cannot be read, or has no sections",
			       object->path);
}

/* Most objects need not be opened: a recorder has looked already, and a location names its file. */
static bool may_be_wanted(const struct object *object, const struct attachment *attachment)
{
	for (; attachment; attachment = attachment->next) {
		if (attachment->is_answered
			    ? attachment->matches.count
			    : attachment->is_permanent ||
				      probe_matches_object(attachment->spec, object->path, NULL))
			return true;
	}
	return false;
}

static void serve(struct object *object, struct attachment *first, enum occasion occasion)
{
	struct probe_problem problem;
	struct visit visit;
	bool is_wanted;
	int error;

	ask_for_matches(object, first);
	is_wanted = may_be_wanted(object, first);
	error = is_wanted ? begin_visit(&visit, object, occasion, &problem) : 0;
	if (occasion != ON_INIT)
		report_if_rebuilt(object, first);
	if (!is_wanted)
		return;
	if (error) {
		report_unreadable(object, first, error, &problem);
		return;
	}
	if (targets_attach(&visit, first, occasion == ON_INIT))
		defer_to_init(&visit);
	guard_spawns(&visit);
	end_visit(&visit);
}

static void watch_loader(void)
{
	struct probe_problem problem = {"the dynamic loader was not found"};
	struct object *loader = objects_refresh();
	struct visit visit;

	while (loader && !object_holds(loader, loader_hook()))
		loader = loader->next;
	if (loader && !begin_visit(&visit, loader, ON_REQUEST, &problem)) {
		is_watching_loader = !add_actions(&visit, loader_hook() - loader->bias,
						  on_loader_change, NULL, &problem);
		end_visit(&visit);
	}
	if (!is_watching_loader)
		report_problem("libraries opened later will not be probed: %s", problem.text);
}

static void serve_attachments(void *list)
{
	struct attachment *first = list, **last = &first;

	if (!has_tried_watching)
		watch_loader();
	has_tried_watching = true;
	serve_new_objects(ON_REQUEST);
	for (struct object *object = objects_first(); object; object = object->next)
		serve(object, first, ON_REQUEST);
	while (*last)
		last = &(*last)->next;
	*last = attachments;
	attachments = first;
}

void engine_attach(struct attachment *first)
{
	struct shift shift;

	begin_request(&shift);
	call_with_room(serve_attachments, first);
	end(&shift);
}

void engine_detach(struct attachment *attachment)
{
	struct attachment **link = &attachments;
	struct shift shift;
	bool is_quiet;

	begin_request(&shift);
	while (*link != attachment)
		link = &(*link)->next;
	*link = attachment->next;
	attachment->is_leaving = true;
	is_quiet = is_single_threaded();
	for (struct object *object = objects_refresh(); object; object = object->next)
		hooks_remove(object, false, is_quiet);
	end(&shift);
}

struct attachment *engine_detach_recorder(const struct recorder *recorder)
{
	struct attachment *detached = NULL;
	struct shift shift;

	begin_request(&shift);
	for (struct attachment **link = &attachments, *attachment; (attachment = *link);) {
		if (attachment->recorder != recorder) {
			link = &attachment->next;
			continue;
		}
		*link = attachment->next;
		attachment->next = detached;
		attachment->is_leaving = true;
		detached = attachment;
	}
	for (struct object *object = detached ? objects_refresh() : NULL; object;
	     object = object->next)
		hooks_remove(object, false, false);
	end(&shift);
	return detached;
}

/* Returns whether a relay or a trap is left, which a thread may have been about to use. */
static bool remove_own_hooks(void)
{
	bool has_leftovers = false;

	for (struct object *object = objects_refresh(); object; object = object->next) {
		hooks_remove(object, true, false);
		object->init_point = NULL;
		for (const struct patch *patch = object->spares; patch; patch = patch->next)
			has_leftovers |= patch->relay.claim.is_held || patch->is_trap;
	}
	has_tried_watching = is_watching_loader = false;
	return has_leftovers;
}

static void remove_leftovers(void)
{
	bool is_bare = true;

	for (struct object *object = objects_refresh(); object; object = object->next) {
		for (struct patch *patch = object->spares; patch; patch = patch->next)
			patch_remove_relay(patch);
		is_bare &= !object->patches;
	}
	if (is_bare)
		arch_traps_withdraw();
}

void engine_withdraw(void)
{
	struct shift shift;
	bool has_leftovers;

	begin_request(&shift);
	has_leftovers = !attachments && has_tried_watching && remove_own_hooks();
	end(&shift);
	if (!has_leftovers || !passing_await_threads())
		return;
	begin_request(&shift);
	if (!has_tried_watching)
		remove_leftovers();
	end(&shift);
}

void engine_find_near(const struct probe_spec *spec, struct probe_near *near)
{
	struct probe_problem unused;
	struct probe_binary *binary;
	struct shift shift;

	begin_request(&shift);
	for (struct object *object = objects_first(); object; object = object->next) {
		if (probe_binary_open(object->path, &binary, &unused))
			continue;
		probe_near_search(near, spec, object->path, binary);
		probe_binary_close(binary);
	}
	end(&shift);
}
