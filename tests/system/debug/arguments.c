/* Functions with arguments of every kind. Each uses them all, so that none is optimized away. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define KEPT __attribute__((noinline))

struct user {
	char initials[2];
	const char *name;
	unsigned level : 3;
	int debt : 5;
};

struct order {
	long id;
	struct user *user;
	struct {
		double price;
	};
	struct user others[2];
	struct order *next;
};

struct point {
	float x, y;
	int z;
};

struct large {
	long items[8];
};

enum colour {
	RED = -1,
	GREEN,
};

static volatile double sink;
static volatile int three = 3;

KEPT float scalars(signed char tiny, unsigned short port, bool flag, enum colour colour,
		   float ratio, double mean, const char *text, void *pointer, long seventh,
		   uint32_t eighth)
{
	sink = tiny + port + flag + colour + mean + text[0] + !pointer + (double)seventh + eighth;
	return ratio * 2;
}

KEPT const char *serve(struct order *order, int tries)
{
	sink = tries + !order;
	__asm__ volatile("" : : "r"(order) : "memory"); /* or the caller need not fill it in */
	return tries ? "served" : NULL;
}

KEPT struct point by_value(struct point point, struct large large, long double wide, int last)
{
	sink = (double)(large.items[3] + wide + last);
	point.z++;
	return point;
}

KEPT struct large returns_large(int seed)
{
	return (struct large){{seed}};
}

KEPT void send_bytes(const void *bytes, long count, ...)
{
	sink = (double)count + !bytes;
}

/* An optimizer passes the member in place of the pointer, and drops the constant. */
static KEPT long changed(int constant, const struct order *order, int count)
{
	for (int i = 0; i < count; i++)
		sink = (double)(order->id + constant);
	return count;
}

static inline __attribute__((always_inline)) void everywhere(int n)
{
	sink = n;
}

static inline __attribute__((always_inline)) void sometimes(int n)
{
	sink = n + 1;
}

int main(void)
{
	char *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct user user = {{'A', 'L'}, "Ada", 5, -3};
	struct order order = {42, &user, {9.5}, {user, {.name = "Bob"}}, NULL};
	struct order broken = {.id = 7, .user = (struct user *)page};
	void (*volatile indirect)(int) = sometimes;
	/* For constant pointers, Clang 19 makes a copy of the function that lacks them. */
	const char *volatile text = "text", *volatile letters = "abcdef";
	void *volatile pointer = (void *)0x1234;

	sink = scalars(-5, 65000, true, RED, 1.5F, 2.25, text, pointer, -7, 4000000000);
	sink = !serve(&order, 2) + !serve(&broken, 0) + !serve(NULL, 1);
	sink = by_value((struct point){1.5F, 2.5F, -3}, (struct large){{0, 1, 2, 33}}, 1, 77).x;
	sink = (double)returns_large(11).items[0];
	send_bytes(letters, -1);
	send_bytes(letters, 3);
	sink = (double)changed(9, &order, three);
	everywhere(1);
	sometimes(2);
	indirect(3);
	return 0;
}
