/* Emits every event of geo_tp.h. Valid as C99 and as C++11. */
#define TRACEPOINT_CREATE_PROBES
#define TRACEPOINT_DEFINE
#include "geo_tp.h"

int main(void)
{
	static struct point path[100];
	struct scene scene = {"demo", {2, {11, 12, "o"}, {{1, 2, "a"}, {3, 4, "b"}}, path, 2}, 0.5};

	for (int i = 0; i < 100; i++) {
		path[i].x = (char)i;
		path[i].y = -i;
		path[i].label = "p";
	}
	tracepoint(geo, draw, &scene, 1);
	scene.shape.origin.x = 21;
	scene.shape.path_length = 100;
	tracepoint(geo, draw, &scene, 2);
	scene.shape.path = NULL;
	tracepoint(geo, draw, &scene, 3);
	tracepoint(geo, deep);
	tracepoint(geo, jump, &path[5]);
	return 0;
}
