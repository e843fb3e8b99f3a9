/* Checks that random contents of every register survive the probes on registers.S. */
#include <errno.h>
#include <stdint.h>

#include "check.h"

#define ARITHMETIC_FLAGS 0x8d5
#define DIRECTION_FLAG 0x400
#define ALWAYS_SET_FLAGS 0x202
#define RDI 5

struct state {
	uint64_t vectors[32][8];
	uint64_t general[16];
	uint64_t masks[8];
	uint64_t x87[8];
	uint64_t red_zone[16];
	uint64_t flags;
	uint64_t mxcsr;
};

void exercise(const struct state *before, struct state *after, long level);

static void fill(uint64_t *words, size_t count, uint64_t mask)
{
	static uint64_t seed = 1;

	for (size_t i = 0; i < count; i++) {
		seed = seed * 6364136223846793005U + 1442695040888963407U;
		words[i] = (seed ^ seed >> 29) & mask;
	}
}

int main(void)
{
	long level = __builtin_cpu_supports("avx512f") ? 2 : __builtin_cpu_supports("avx") != 0;

	for (int round = 0; round < 3000; round++) {
		struct state before = {0}, after = {0};

		for (int i = 0; i < (level == 2 ? 32 : 16); i++)
			fill(before.vectors[i], 2 << level, UINT64_MAX);
		fill(before.general, 15, UINT64_MAX);
		fill(before.masks, level == 2 ? 8 : 0, UINT16_MAX);
		fill(before.x87, 8, UINT64_MAX);
		fill(before.red_zone, 16, UINT64_MAX);
		fill(&before.flags, 1, ARITHMETIC_FLAGS);
		fill(&before.mxcsr, 1, 0x603f);
		before.mxcsr |= 0x1f80;
		before.general[RDI] =
			(uintptr_t) "long enough for the vector routines of the C library";
		errno = round;
		exercise(&before, &after, level);
		CHECK(errno == round);
		before.flags |= DIRECTION_FLAG | ALWAYS_SET_FLAGS;
		CHECK(memcmp(before.general, after.general, sizeof(after.general)) == 0);
		CHECK(memcmp(before.vectors, after.vectors, sizeof(after.vectors)) == 0);
		CHECK(memcmp(&before, &after, sizeof(after)) == 0);
	}
	return 0;
}
