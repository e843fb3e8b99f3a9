/* Other names for the read side of <lttng/urcu/urcu-ust.h>, which is never inline. */
#ifndef LTTNG_UST_URCU_STATIC_URCU_UST_H
#define LTTNG_UST_URCU_STATIC_URCU_UST_H

#include <lttng/urcu/urcu-ust.h>

#define _lttng_ust_urcu_read_lock lttng_ust_urcu_read_lock
#define _lttng_ust_urcu_read_ongoing lttng_ust_urcu_read_ongoing
#define _lttng_ust_urcu_read_unlock lttng_ust_urcu_read_unlock

#endif
