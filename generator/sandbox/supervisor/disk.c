/* Counts the blocks that a run holds on disk, and clears its folders afterwards. */
#include "supervisor.h"

#include <fnmatch.h>
#include <search.h>
#include <sys/sysmacros.h>

#define DEEPEST 200
#define UNMEASURABLE (1LL << 62) /* folders nested past DEEPEST could hide anything */

struct file { dev_t device; ino_t inode; };
static void *counted;

static int compare_files(const void *a, const void *b) { return memcmp(a, b, sizeof(struct file)); }

/* Allocated blocks, not length, so a sparse file costs what it holds; and each file once. */
static bytes blocks_once(const struct stat *status) {
    if (S_ISDIR(status->st_mode) || status->st_nlink == 1) return status->st_blocks * 512LL;
    struct file *file = calloc(1, sizeof *file);
    if (!file) fault("memory");
    *file = (struct file){status->st_dev, status->st_ino};
    struct file **known = tsearch(file, &counted, compare_files);
    if (known && *known == file) return status->st_blocks * 512LL;
    free(file);
    return 0;
}

static DIR *open_folder(int parent, const char *name) {
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return folder < 0 ? NULL : fdopendir(folder);
}

static const char *next_name(DIR *folder) {
    for (struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..")) return entry->d_name;
    return NULL;
}

static bytes folder_size(int parent, const char *name, dev_t device, int depth) {
    if (depth > DEEPEST) return UNMEASURABLE;
    DIR *folder = open_folder(parent, name);
    if (!folder) return 0;
    bytes total = 0;
    struct stat status;
    while (total < UNMEASURABLE && (name = next_name(folder))) {
        if (fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW)) continue;
        total += blocks_once(&status);
        if (S_ISDIR(status.st_mode) && status.st_dev == device) total += folder_size(dirfd(folder), name, device, depth + 1);
    }
    closedir(folder);
    return total < UNMEASURABLE ? total : UNMEASURABLE;
}

/* Files that are open, and have no name any more. */
static bytes deleted_open_files(long task) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd", task);
    DIR *folder = opendir(path);
    if (!folder) return 0;
    bytes total = 0;
    struct stat status;
    for (const char *name; (name = next_name(folder));)
        if (fstatat(dirfd(folder), name, &status, 0) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0)
            total += blocks_once(&status);
    closedir(folder);
    return total;
}

/* Deleted files that only a mapping keeps. Their blocks cannot be asked for, so the mapping's length counts. */
static bytes deleted_mapped_files(long process, dev_t device) {
    char path[64], *line = NULL;
    snprintf(path, sizeof path, "/proc/%ld/maps", process);
    FILE *maps = fopen(path, "re");
    if (!maps) return 0;
    bytes total = 0;
    unsigned long long start, end, inode;
    unsigned major, minor;
    for (size_t size = 0; getline(&line, &size, maps) > 0;) {
        if (!strstr(line, " (deleted)\n")) continue;
        if (sscanf(line, "%llx-%llx %*s %*x %x:%x %llu", &start, &end, &major, &minor, &inode) != 5) continue;
        struct stat status = {.st_dev = device, .st_ino = inode, .st_blocks = (end - start) / 512};
        if (makedev(major, minor) == device) total += blocks_once(&status);
    }
    free(line);
    fclose(maps);
    return total;
}

bytes disk_in_use(char **folders, int count) {
    bytes total = 0;
    struct stat first = {0}; /* the loop ends on the first folder */
    for (int i = count - 1; i >= 0 && total < UNMEASURABLE; i--) {
        if (stat(folders[i], &first)) fault(folders[i]);
        total += folder_size(AT_FDCWD, folders[i], first.st_dev, 0);
    }
    DIR *processes = opendir("/proc");
    for (long process; (process = next_number_in(processes)) >= 0;) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%ld/task", process);
        DIR *tasks = process == 1 ? NULL : opendir(path); /* a thread can have descriptors of its own */
        for (long task; (task = next_number_in(tasks)) >= 0;) total += deleted_open_files(task);
    }
    processes = opendir("/proc");
    for (long process; (process = next_number_in(processes)) >= 0;) total += deleted_mapped_files(process, first.st_dev);
    tdestroy(counted, free);
    counted = NULL;
    return total;
}

/* Programs expect to own their inputs. Under user-namespace remapping this fails, and the modes suffice. */
void hand_over(const char *path, uid_t user) {
    DIR *folder = open_folder(AT_FDCWD, path);
    if (!folder) fault(path);
    for (const char *name; (name = next_name(folder));)
        if (fchownat(dirfd(folder), name, user, user, AT_SYMLINK_NOFOLLOW) && errno != EPERM) fault(name);
    closedir(folder);
}

/* What lies too deep is moved up to `top`, for another pass. */
static void remove_entry(int top, int parent, const char *name, int depth) {
    static unsigned long moved;
    if (unlinkat(parent, name, 0) == 0) return;
    if (depth > DEEPEST) {
        char fresh[32];
        do snprintf(fresh, sizeof fresh, ".deep-%lu", moved++);
        while (faccessat(top, fresh, F_OK, AT_SYMLINK_NOFOLLOW) == 0);
        if (renameat(parent, name, top, fresh)) fault(name);
        return;
    }
    DIR *folder = open_folder(parent, name);
    if (!folder) fault(name);
    for (const char *inner; (inner = next_name(folder));) remove_entry(top, dirfd(folder), inner, depth + 1);
    closedir(folder);
    if (unlinkat(parent, name, AT_REMOVEDIR)) fault(name);
}

/* Leaves only the kept names that are regular files, readable by the judge, who could not remove the rest. */
void clear_folder(const char *path, char **kept, int count) {
    for (bool removed = true; removed;) {
        DIR *folder = open_folder(AT_FDCWD, path);
        if (!folder) fault(path);
        removed = false;
        for (const char *name; (name = next_name(folder));) {
            struct stat status;
            bool keep = false;
            if (fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW)) continue;
            for (int i = 0; i < count; i++) keep |= S_ISREG(status.st_mode) && fnmatch(kept[i], name, 0) == 0;
            if (keep) fchmodat(dirfd(folder), name, 0644, 0);
            else remove_entry(dirfd(folder), dirfd(folder), name, 0), removed = true;
        }
        closedir(folder);
    }
}
