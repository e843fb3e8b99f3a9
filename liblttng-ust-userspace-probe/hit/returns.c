/* Hands out return slots. The index is an open hash table that only grows. */
#include "liblttng-ust-userspace-probe/hit/returns.h"

#include "liblttng-ust-userspace-probe/hit/callers.h"

/* Each tail call in a row takes a slot. Long chains get only half, to leave some for the rest. */
#define SHORT_CHAIN 8
#define LONG_CHAIN_SLOTS (RETURN_COUNT / 2)

struct return_slot return_slots[RETURN_COUNT];
uint16_t return_index[1 << RETURN_INDEX_BITS];
uint16_t return_chains[RETURN_COUNT];

static size_t slots_used, long_chain_slots_used;

/* Returns the new count, or 0 at the limit. */
static size_t take(size_t *count, size_t limit)
{
	size_t taken;

	if (__atomic_load_n(count, __ATOMIC_RELAXED) >= limit)
		return 0;
	taken = __atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
	return taken <= limit ? taken : 0;
}

static size_t create_slot(uintptr_t key, uintptr_t address, enum ring_loss *loss)
{
	size_t chain = returns_chain(address), slot;

	*loss = RING_LOSS_FOREIGN_CALLER;
	if (!chain && !callers_accept_stub(address))
		return 0;
	*loss = RING_LOSS_NO_RETURN_SLOT;
	if (chain > SHORT_CHAIN && !take(&long_chain_slots_used, LONG_CHAIN_SLOTS))
		return 0;
	slot = take(&slots_used, RETURN_COUNT - 1);
	if (!slot)
		return 0;
	return_chains[slot] = chain + 1;
	return_slots[slot] = (struct return_slot){
		returns_point(key)->body, key, address,
		chain ? return_slots[arch_return_index(address)].origin : address};
	return slot;
}

size_t returns_find_slow(uintptr_t key, uintptr_t address, enum ring_loss *loss)
{
	size_t fresh = 0;

	for (size_t i = returns_hash(key, address);; i = (i + 1) % ARRAY_SIZE(return_index)) {
		uint16_t slot = __atomic_load_n(&return_index[i], __ATOMIC_ACQUIRE);

		if (!slot) {
			fresh = fresh ? fresh : create_slot(key, address, loss);
			/* ORDER(return-slot), release half: no thread may see a slot half filled.
			 */
			if (!fresh ||
			    __atomic_compare_exchange_n(&return_index[i], &slot, fresh, false,
							__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
				return fresh;
		}
		if (returns_match(slot, key, address))
			return slot;
	}
}
