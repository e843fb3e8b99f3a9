/* The C types that geo_tp.h records. They have padding and pointers, which must not be. */
#ifndef GEO_H
#define GEO_H

#include <stddef.h>

struct point {
	char x;
	long y;
	const char *label;
};

struct shape {
	int kind;
	struct point origin;
	struct point corners[2];
	const struct point *path;
	size_t path_length;
};

struct scene {
	const char *title;
	struct shape shape;
	double scale;
};

#endif
