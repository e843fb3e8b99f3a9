/* A flame graph, as an SVG element with no script. */
#ifndef CLI_REPORT_FLAME_H
#define CLI_REPORT_FLAME_H

#include "cli/analysis/calls.h"

/* The tree must be settled, and is sorted here. A picture that stands alone has a caption, and
 * one in a page has NULL, and the narrow frames that zooming will show. */
void flame_draw(struct text *out, struct call *root, const char *caption);

#endif
