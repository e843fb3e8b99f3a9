/* LTTng-UST redefines the field macros through this header. Ours are defined once. */
#include <lttng/tp/lttng-ust-fields.h>
