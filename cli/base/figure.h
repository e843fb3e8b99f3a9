/* Numbers for people. Use them as `grouped(n).text`, within one expression. */
#ifndef CLI_BASE_FIGURE_H
#define CLI_BASE_FIGURE_H

#include <stdint.h>

struct figure {
	char text[32];
};

struct figure grouped(uint64_t number);  /* 1,234,567 */
struct figure byte_size(uint64_t bytes); /* 1.2 MiB */
const char *plural(uint64_t count);

#endif
