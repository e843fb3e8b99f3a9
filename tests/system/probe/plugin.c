/* A library for opener.c. */
#include <sys/sdt.h>

#include "check.h"

static volatile long offset;

#ifdef TEXT_RELOCATION
__asm__(".pushsection .text; .quad plugin_work; .popsection");
#endif

PROBED long plugin_work(long n)
{
	STAP_PROBE1(plugin, working, n);
	return n + offset;
}

static long chosen(long n)
{
	return n * 2 + offset;
}

/* It goes through the GOT, so it crashes if it runs before relocation. */
__attribute__((used)) static long (*resolve(void))(long)
{
	return getenv("NO_SUCH_VARIABLE") ? NULL : chosen;
}

long plugin_pick(long n) __attribute__((ifunc("resolve")));

__attribute__((constructor)) static void start(void)
{
	offset = plugin_work(-1) + 1;
}
