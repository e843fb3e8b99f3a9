/* Encodes the jump that leads from a site to its trampoline, and stores it in running code. */
#include <errno.h>
#include <linux/membarrier.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>

#include "liblttng-ust-userspace-probe/patch/memory.h"
#include "liblttng-ust-userspace-probe/processor/x86_64-gates.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/frames.h"
#include "liblttng-ust-userspace-probe/arch/x86_64/plan.h"

#define JUMP_TO_ITSELF 0xfeeb

static void init_edit(struct edit *edit, struct patch *patch, const struct patch_request *request,
		      uint64_t address, unsigned size)
{
	size_t available;

	edit->address = request->bias + address;
	edit->size = size;
	edit->claim = (struct claim){edit->address, edit->address + size, patch, false};
	memcpy(edit->before, image_at(&request->code->image, address, &available), size);
}

static void encode_jump(struct edit *edit, uintptr_t target)
{
	int32_t distance = (int32_t)(target - (edit->address + JUMP_SIZE));

	edit->after[0] = OPCODE_JUMP;
	memcpy(edit->after + 1, &distance, sizeof(distance));
}

static int write_far_jump(uintptr_t address, uintptr_t target)
{
	uint8_t bytes[FAR_JUMP_SIZE] = {0xff, 0x25}; /* jmp *0(%rip) */

	memcpy(bytes + 6, &target, sizeof(target));
	return memory_write_code(address, bytes, sizeof(bytes), true);
}

/* For unwinders: a thread at this jump, which follows the site's, is still as it was there. */
static int describe_jump(uintptr_t address, const struct edit *site, const bool *is_there)
{
	struct frames frames = {0};

	frames_add(&frames, 0, site->address, 0);
	return frames_publish(&frames, (struct unwind_piece){.start = address,
							     .end = address + 1,
							     .origin = site->address,
							     .is_there = is_there});
}

static int link_site(const struct patch_request *request, const struct plan *plan,
		     struct patch *patch, uintptr_t trampoline)
{
	struct edit *site = &patch->site;

	init_edit(site, patch, request, plan->anchor, plan->size);
	site->claim.start = request->bias + plan->start;
	site->claim.end = MAX(site->claim.end, request->bias + plan->end);
	patch->needs_quiet = plan->needs_quiet || (plan->is_whole && request->is_quiet);
	patch->is_trap = plan->method == METHOD_TRAP;
	switch (plan->method) {
	case METHOD_ABSOLUTE:
		memcpy(site->after, (const uint8_t[]){0xff, 0x24, 0x25}, 3); /* jmp *address */
		memcpy(site->after + 3, &plan->landing, sizeof(uint32_t));
		return memory_write_code(plan->landing, (const uint8_t *)&trampoline,
					 sizeof(trampoline), true);
	case METHOD_JUMP:
		encode_jump(site, trampoline);
		return 0;
	case METHOD_RELAY:
		init_edit(&patch->relay, patch, request, plan->relay, JUMP_SIZE);
		encode_jump(&patch->relay, trampoline);
		site->after[0] = OPCODE_SHORT_JUMP;
		site->after[1] = plan->relay - (plan->anchor + SHORT_JUMP_SIZE);
		return describe_jump(patch->relay.address, site, &patch->relay.claim.is_held);
	case METHOD_OVERLAP:
		site->claim.end = MAX(site->claim.end, site->address + plan->reserved);
		site->shared = JUMP_SIZE - site->size;
		memcpy(site->before + site->size, (const void *)(site->address + site->size),
		       site->shared);
		encode_jump(site, plan->landing);
		return write_far_jump(plan->landing, trampoline)
			       ?: describe_jump(plan->landing, site, NULL);
	default:
		site->after[0] = OPCODE_BREAKPOINT;
		return x86_trap_add(site->address, trampoline);
	}
}

int arch_patch_create(const struct patch_request *request, struct patch **patch,
		      struct probe_problem *problem)
{
	uintptr_t trampoline;
	struct plan plan;
	int error = x86_plan(request, &plan, problem);

	if (error)
		return error;
	x86_gates_init();
	error = x86_trampoline_create(request, &plan, patch, &trampoline);
	if (!error)
		error = link_site(request, &plan, *patch, trampoline);
	return error ? probe_fail(problem, error, "its trampoline cannot be placed: %s",
				  memory_explain(error))
		     : 0;
}

/* Inline, since libc's syscall() may be the function that is half patched. */
static long membarrier(long command)
{
	long result = SYS_membarrier;

	__asm__ volatile("syscall"
			 : "+a"(result)
			 : "D"(command), "S"(0L), "d"(0L)
			 : "rcx", "r11", "memory");
	return result;
}

static bool serialize_threads(void)
{
	return !membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE) &&
	       !membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
}

static void store_bytes(volatile uint8_t *code, const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		code[i] = bytes[i];
}

static void store_pair(uint8_t *code, uint16_t pair)
{
	__asm__ volatile("movw %1, (%0)" : : "r"(code), "r"(pair) : "memory");
}

/* A change within one aligned word is a single store. A longer one parks arrivals meanwhile. */
bool arch_code_store(uint8_t *code, const uint8_t *bytes, size_t size, bool is_quiet)
{
	size_t offset = (uintptr_t)code % sizeof(uint64_t);

	if (is_quiet) {
		store_bytes(code, bytes, size);
	} else if (offset + size <= sizeof(uint64_t)) {
		uint64_t *place = (uint64_t *)(code - offset), word = *place;

		store_bytes((uint8_t *)&word + offset, bytes, size);
		__atomic_store_n(place, word, __ATOMIC_SEQ_CST);
		serialize_threads();
	} else {
		if (((uintptr_t)code + 1) % CACHE_LINE == 0 || !serialize_threads())
			return false;
		store_pair(code, JUMP_TO_ITSELF);
		serialize_threads();
		store_bytes(code + 2, bytes + 2, size - 2);
		serialize_threads();
		store_pair(code, bytes[0] | bytes[1] << 8);
		serialize_threads();
	}
	return true;
}
