/* Markers in a header, which both halves of the program include. */
#ifndef PLACES_H
#define PLACES_H

#include <lttng/marker.h>

#ifdef __cplusplus
extern "C" {
#endif

void from_c(void);
void from_cxx(void);

static inline void in_static_inline(int n)
{
	lttng_ust_marker(place, static_inline, "n %d", n);
}

#ifdef __cplusplus
}
#endif

#endif
