/* The supervisor is process 1 of every container. It starts the untrusted command as another user, measures
 * all the container's processes, ends them at a limit, and reports as JSON lines on its standard output.
 *
 * It works from inside, because the judge may be an ordinary user who cannot look into those processes.
 * It is linked statically, so it needs nothing from the image. */
#ifndef SUPERVISOR_H
#define SUPERVISOR_H

#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef long long bytes;

/* main.c: a fault of ours or of the host, never of the command. */
_Noreturn void fault(const char *what);

/* launch.c */
struct launch {
    char **command;
    uid_t user;
    bool one_exec;
    int output;
};
pid_t launch(const struct launch *how, int *exec_error);

/* processes.c */
bool read_small(char *text, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));
long long number_after(const char *text, const char *label);
long next_number_in(DIR *folder);
bytes resident_memory(void);
void print_programs_seen(void);
void print_hex(const char *data, size_t length);

/* disk.c */
bytes disk_in_use(char **folders, int count);
void hand_over(const char *folder, uid_t user);
void clear_folder(const char *folder, char **kept, int count);

#endif
