/* Adds up the resident memory of every process but the supervisor, and notes which programs ran. */
#include "supervisor.h"

#include <linux/kcmp.h>
#include <stdarg.h>

#define FORKED_WITHOUT_EXEC 0x40 /* in the flags of /proc/PID/stat */
#define MOST_PROCESSES 8192
#define MOST_PROGRAMS 64

static char programs[MOST_PROGRAMS][256];
static int program_count;

bool read_small(char *text, size_t size, const char *format, ...) {
    char path[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    ssize_t count = read(file, text, size - 1);
    close(file);
    text[count > 0 ? count : 0] = 0;
    return count > 0;
}

long long number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? atoll(found + strlen(label)) : 0;
}

/* The next entry whose name is a number, or -1. It closes the folder at its end. */
long next_number_in(DIR *folder) {
    if (!folder) return -1;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9') return atol(entry->d_name);
    closedir(folder);
    return -1;
}

void print_hex(const char *data, size_t length) {
    for (size_t i = 0; i < length; i++) printf("%02x", (unsigned char)data[i]);
}

void print_programs_seen(void) {
    printf("\"programs\": [");
    for (int i = 0; i < program_count; i++) {
        printf(i ? ", \"" : "\"");
        print_hex(programs[i], strlen(programs[i]));
        printf("\"");
    }
    printf("]");
}

static void note_program(long task) {
    char path[64], name[sizeof *programs] = {0};
    snprintf(path, sizeof path, "/proc/%ld/exe", task);
    if (program_count == MOST_PROGRAMS || readlink(path, name, sizeof name - 1) <= 0) return;
    for (int i = 0; i < program_count; i++)
        if (strcmp(programs[i], name) == 0) return;
    strcpy(programs[program_count++], name);
}

static bytes resident(long task) {
    char text[256];
    return read_small(text, sizeof text, "/proc/%ld/statm", task) ? number_after(text, " ") * getpagesize() : 0;
}

/* The process itself, or one of its threads if its first has ended. */
static long living_task(long process) {
    char path[64];
    long found = process;
    if (resident(process)) return process;
    snprintf(path, sizeof path, "/proc/%ld/task", process);
    DIR *tasks = opendir(path);
    for (long task; (task = next_number_in(tasks)) >= 0;)
        if (found == process && resident(task)) found = task;
    return found;
}

struct status { char state; long parent; unsigned flags; };

static struct status status_of(long process) {
    char text[1024];
    struct status status = {0};
    char *after_name = read_small(text, sizeof text, "/proc/%ld/stat", process) ? strrchr(text, ')') : NULL;
    if (after_name) sscanf(after_name, ") %c %ld %*d %*d %*d %*d %u", &status.state, &status.parent, &status.flags);
    return status;
}

/* As the child inside system() does, until it executes. Counting both would double a 10 GB program. */
static bool borrows_memory(long process, long parent) {
    long order = syscall(SYS_kcmp, process, parent, KCMP_VM, 0, 0);
    return order < 0 ? status_of(parent).state == 'D' : order == 0;
}

/* The sum of the resident sets. A forked copy shares pages with its parent, and those count once. */
bytes resident_memory(void) {
    static long tasks[MOST_PROCESSES];
    int count = 0;
    bool forked = false;
    DIR *processes = opendir("/proc");
    if (!processes) fault("/proc");
    for (long process; (process = next_number_in(processes)) >= 0;) {
        if (process == 1 || count == MOST_PROCESSES) continue;
        struct status status = status_of(process);
        if (status.flags & FORKED_WITHOUT_EXEC) {
            if (borrows_memory(process, status.parent)) continue;
            forked |= status.state != 'Z';
        }
        tasks[count] = living_task(process);
        note_program(tasks[count++]);
    }
    bytes total = 0;
    for (int i = 0; i < count; i++) {
        char text[2048];
        bool shared = forked && read_small(text, sizeof text, "/proc/%ld/smaps_rollup", tasks[i]);
        total += shared ? number_after(text, "\nPss:") * 1024 : resident(tasks[i]);
    }
    return total;
}
