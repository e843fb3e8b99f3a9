/*
 * No choice made when the libraries are built reaches these headers. To get an SDT probe at each
 * call site, compile the application with -DLTTNG_UST_HAVE_SDT_INTEGRATION.
 */
#ifndef LTTNG_UST_CONFIG_H
#define LTTNG_UST_CONFIG_H
#endif
