/* Removing a folder with all that it holds. */
#ifndef CLI_BASE_REMOVE_H
#define CLI_BASE_REMOVE_H

/* It follows no link, and stays on one file system. Returns 0, or -1 with errno. */
int remove_tree(const char *path);

#endif
