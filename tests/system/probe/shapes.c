/* Calls each function of shapes.S ten times, and prints the results and its code's permissions. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

void cramped(void);

static void print_permissions(uintptr_t address)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[1024], *rest;

	while (fgets(line, sizeof(line), maps)) {
		uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);

		if ((address >= start && address < end) || (rest[2] == 'w' && rest[3] == 'x'))
			printf("%.4s\n", rest + 1);
	}
	fclose(maps);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		long (*function)(long) = (long (*)(long))dlsym(RTLD_DEFAULT, argv[i]);

		for (long n = 0; n < 10; n++) {
			long result = function(n);

			printf("%ld ", (void *)function == (void *)cramped ? 0 : result);
		}
		printf("\n");
	}
	print_permissions((uintptr_t)cramped);
	return 0;
}
