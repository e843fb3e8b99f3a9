/* The processor's state at a hit, and the System V calling convention. */
#include <cpuid.h>
#include <lttng/ust-stage.h>
#include <sys/param.h>

#include "common/base/log.h"
#include "liblttng-ust-userspace-probe/hit/hit.h"
#include "liblttng-ust-userspace-probe/processor/x86_64-gates.h"

/* x87, SSE, AVX, AVX-512 and APX. No library call touches the AMX tiles or protection keys. */
#define SAVED_COMPONENTS 0x800e7
#define LEGACY_STATE_SIZE 576
#define VECTOR_ARGUMENTS 8
#define DWARF_FIRST_VECTOR 17

_Static_assert(offsetof(struct arch_registers, general) == REGISTERS_GENERAL, "see gates.h");
_Static_assert(sizeof(struct arch_registers) == REGISTERS_SIZE, "see gates.h");
_Static_assert(sizeof(struct return_slot) == SLOT_SIZE, "see gates.h");
_Static_assert(offsetof(struct return_slot, origin) == SLOT_ORIGIN, "see gates.h");
_Static_assert(offsetof(struct point, address) == POINT_ADDRESS, "see gates.h");
_Static_assert(RETURN_COUNT == STUB_COUNT, "see gates.h");

uint32_t x86_state_mask;
uint64_t x86_state_size;
bool x86_gates_suffice;
bool x86_has_transactions;

static void audit_hits(void)
{
	const void *const path[] = {hit_entry, hit_sdt, hit_return, lttng_ust_stage_try_commit,
				    lttng_ust_private_try_pair};

	x86_gates_suffice = x86_audit(path, ARRAY_SIZE(path));
	if (!x86_gates_suffice)
		lttng_ust_log_debug("probes are slow: this build needs every register saved");
}

void x86_gates_init(void)
{
	unsigned size, offset, features = 0, unused, enabled;

	if (x86_state_size)
		return;
	audit_hits();
	x86_state_size = LEGACY_STATE_SIZE;
	x86_has_transactions = __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) &&
			       (features & bit_RTM);
	__get_cpuid(1, &unused, &unused, &features, &unused);
	if (!(features & bit_OSXSAVE))
		return;
	__asm__("xgetbv" : "=a"(enabled), "=d"(unused) : "c"(0));
	x86_state_mask = enabled & SAVED_COMPONENTS;
	for (unsigned component = 2; component < 32; component++) {
		if ((x86_state_mask >> component & 1) &&
		    __get_cpuid_count(0xd, component, &size, &offset, &unused, &unused))
			x86_state_size = MAX(x86_state_size, offset + size);
	}
}

static struct operand in_register(struct probe_type type, uint8_t number)
{
	return (struct operand){.kind = type.class == PROBE_REAL ? OPERAND_VECTOR : OPERAND_VALUE,
				.base = number,
				.index = ARCH_NO_REGISTER,
				.type = type};
}

void arch_argument_operands(const struct probe_field *fields, unsigned count,
			    struct operand *operands)
{
	static const uint8_t order[] = {X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9};
	unsigned general = 0, vector = 0, stacked = 0;

	for (unsigned i = 0; i < count; i++) {
		struct probe_type type = fields[i].type;

		if (type.class == PROBE_REAL && vector < VECTOR_ARGUMENTS) {
			operands[i] = in_register(type, vector++);
		} else if (type.class != PROBE_REAL && general < ARRAY_SIZE(order)) {
			operands[i] = in_register(type, order[general++]);
		} else {
			operands[i] = in_register(type, X86_RSP);
			operands[i].kind = OPERAND_MEMORY;
			operands[i].offset = sizeof(uint64_t) * ++stacked;
		}
	}
}

struct operand arch_result_operand(struct probe_type type)
{
	return in_register(type, 0);
}

struct operand arch_dwarf_operand(unsigned number)
{
	static const uint8_t general[] = {X86_RAX, X86_RDX, X86_RCX, X86_RBX, X86_RSI,
					  X86_RDI, X86_RBP, X86_RSP, X86_R8,  X86_R9};

	if (number - DWARF_FIRST_VECTOR < VECTOR_ARGUMENTS)
		return in_register((struct probe_type){.class = PROBE_REAL},
				   number - DWARF_FIRST_VECTOR);
	return in_register((struct probe_type){0},
			   number < ARRAY_SIZE(general) ? general[number] : ARCH_NO_REGISTER);
}
