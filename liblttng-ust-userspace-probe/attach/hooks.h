/* Putting hooks on points, and taking them off. The caller serializes these functions. */
#ifndef PROBE_ATTACH_HOOKS_H
#define PROBE_ATTACH_HOOKS_H

#include "binary/match.h"
#include "liblttng-ust-userspace-probe/attach/objects.h"
#include "liblttng-ust-userspace-probe/hit/hit.h"

struct recorder;

/* A specification that is in force. */
struct attachment {
	struct attachment *next;
	const struct probe_spec *spec;
	struct recorder *recorder; /* that asked for it, or NULL */
	bool allow_trap;
	bool is_permanent; /* from a recorder or the environment */
	bool is_leaving;
	bool has_matched;
	int error; /* the first refusal */
	/* In the object that is being served. */
	struct probe_matches matches;
	bool is_answered;
};

/* One object, while its file is open. */
struct visit {
	struct object *object;
	struct probe_binary *binary;
	struct arch_code *code;       /* made when first needed */
	struct import_judge *imports; /* likewise */
	bool is_quiet;                /* no other thread can be in the object's code */
	bool is_loading;              /* the loader has yet to relocate it */
	bool is_first_try;            /* a difficult site gives -EAGAIN */
};

/* NULL when memory ran out. */
struct arch_code *visit_code(struct visit *visit);

/* Patches the file's address unless that is done. Returns 0 or a negative errno. */
int hooks_open_point(struct visit *visit, uint64_t address, enum probe_kind kind, bool allow_trap,
		     struct point **point, struct probe_problem *problem) MUST_CHECK;

/* Adds a copy of `model` with its arguments, and raises its semaphore. Returns 0 or -ENOMEM. */
int hooks_add(struct point *point, enum hook_side side, const struct hook *model,
	      const struct argument *arguments) MUST_CHECK;

/* Has the library's own `action` called at a point. Returns 0 or -ENOMEM. */
int hooks_add_action(struct point *point, enum hook_side side,
		     void (*action)(const struct point *point)) MUST_CHECK;

/*
 * Takes off the hooks of the attachments that are leaving, and perhaps the library's own. Restores
 * the code where none is left.
 */
void hooks_remove(struct object *object, bool own_too, bool is_quiet);

#endif
