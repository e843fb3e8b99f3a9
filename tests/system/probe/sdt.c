/* SDT sites with each kind of operand, and one behind a semaphore. */
#define _SDT_HAS_SEMAPHORES 1
#include <sys/sdt.h>

#include "check.h"

#define SEMAPHORE(name) \
	volatile unsigned short demo_##name##_semaphore __attribute__((section(".probes")))

SEMAPHORE(sizes);
SEMAPHORE(places);
SEMAPHORE(reals);
SEMAPHORE(guarded);
SEMAPHORE(never_read);
SEMAPHORE(cases);
SEMAPHORE(discarded);

struct record {
	long padding[5];
	int value;
	short list[4];
} record = {.value = -40, .list = {1, -2, 3, -4}};

static int file_local = 11;
__thread int per_thread[4] = {20, 21, 22, 23};

PROBED void sizes(signed char a, unsigned char b, short c, unsigned d, long e, const char *f)
{
	STAP_PROBE6(demo, sizes, a, b, c, d, e, f);
}

PROBED void places(const struct record *pointer, long index)
{
	STAP_PROBE9(demo, places, record.value, pointer->value, pointer->list[index],
		    record.list[index], file_local, per_thread[2], per_thread[index], -7,
		    0x123456789aL);
}

PROBED void reals(double a, float b)
{
	STAP_PROBE2(demo, reals, a, b);
}

/* Unprobed, the program never follows this pointer. */
PROBED void never_read(void)
{
	/* clang-format off */
	__asm__ volatile(STAP_PROBE_ASM(demo, never_read, 8@8(%%rax)) : : "a"(0L));
	/* clang-format on */
}

/* Each site is followed at once by the target of a jump table. */
PROBED long cases(long n)
{
	switch (n) {
	case 0:
		STAP_PROBE1(demo, cases, n); /* fall through */
	case 1:
		n = n * 7 + file_local++;
		STAP_PROBE1(demo, cases, n); /* fall through */
	case 2:
		n = n * 5 + file_local++;
		STAP_PROBE1(demo, cases, n); /* fall through */
	case 3:
		n ^= file_local++; /* fall through */
	case 4:
		n -= file_local++; /* fall through */
	case 5:
		n *= file_local++; /* fall through */
	default:
		return n;
	}
}

/* Nothing calls this, so the linker may discard it. */
long unused(long n)
{
	STAP_PROBE1(demo, discarded, n * n);
	return n;
}

int main(void)
{
	sizes(-1, 255, -300, 4000000000U, -5000000000L, "text");
	places(&record, 3);
	reals(1.5, -2.25F);
	never_read();
	for (long i = 0; i < 7; i++) {
		printf("%ld\n", cases(i));
		if (__builtin_expect(demo_guarded_semaphore, 0))
			STAP_PROBE1(demo, guarded, i);
	}
	return 0;
}
