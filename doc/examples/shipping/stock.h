#ifndef STOCK_H
#define STOCK_H

/* Returns 0, or -1 if there are too few. */
int stock_take(const char *item, int count);

#endif
