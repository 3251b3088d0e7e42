/* Reads the options that run.py gives, and watches one command from its start to its end. */
#include "supervisor.h"

#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <time.h>

#define MOST_NAMES 256
#define KEPT_OUTPUT 32768   /* bytes of the command's output, at each end */
#define SAMPLING_SHARE 0.005 /* of the time, at most, goes to each kind of sample */

static struct {
    double seconds, disk_poll;
    bytes memory, disk;
    rlim_t descriptors;
    char *alive, *watched[MOST_NAMES], *scratch[MOST_NAMES], *kept[MOST_NAMES];
    int watched_count, scratch_count, kept_count;
    struct launch how;
} given;

static struct {
    bytes memory, disk, peak_memory, peak_disk, window_memory, output, least_free;
    char head[KEPT_OUTPUT], tail[KEPT_OUTPUT];
} seen = {.least_free = -1};

static volatile sig_atomic_t cancelled;

void fault(const char *what) {
    fprintf(stderr, "supervisor: %s: %s\n", what, strerror(errno));
    _exit(125);
}

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double now(void) { return read_clock(CLOCK_MONOTONIC); }
static double own_cpu(void) { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }
static double larger(double a, double b) { return a > b ? a : b; }
static double smaller(double a, double b) { return a < b ? a : b; }
static void raise_to(bytes *peak, bytes value) { *peak = value > *peak ? value : *peak; }
static void on_signal(int number) { cancelled |= number != SIGCHLD; }

static void add_name(char **names, int *count, char *name) {
    if (*count == MOST_NAMES) fault("too many names");
    names[(*count)++] = name;
}

static void read_options(int count, char **words) {
    for (int option; (option = getopt(count, words, "+t:p:m:d:a:w:s:k:u:n:1")) != -1;) {
        switch (option) {
        case 't': given.seconds = atof(optarg); break;
        case 'p': given.disk_poll = atof(optarg); break;
        case 'm': given.memory = atoll(optarg); break;
        case 'd': given.disk = atoll(optarg); break;
        case 'a': given.alive = optarg; break;
        case 'w': add_name(given.watched, &given.watched_count, optarg); break;
        case 's': add_name(given.scratch, &given.scratch_count, optarg); break;
        case 'k': add_name(given.kept, &given.kept_count, optarg); break;
        case 'u': given.how.user = atol(optarg); break;
        case 'n': given.descriptors = atoll(optarg); break;
        case '1': given.how.one_exec = true; break;
        default: fault("unknown option");
        }
    }
    given.how.command = words + optind;
}

/* Asked of Docker, a limit above the daemon's own would stop the container from starting. */
static void limit_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit)) fault("getrlimit");
    if (limit.rlim_max < given.descriptors) given.descriptors = limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){given.descriptors, given.descriptors})) fault("setrlimit");
}

/* Keeps both ends, so that a flood costs nothing. False when there is nothing to read for now. */
static bool take_output(int pipe) {
    static char block[65536];
    ssize_t count = read(pipe, block, sizeof block);
    for (ssize_t i = 0; i < count; i++, seen.output++) {
        if (seen.output < KEPT_OUTPUT) seen.head[seen.output] = block[i];
        else seen.tail[seen.output % KEPT_OUTPUT] = block[i];
    }
    return count > 0;
}

static void sample_memory(void) {
    seen.memory = resident_memory();
    raise_to(&seen.peak_memory, seen.memory);
    raise_to(&seen.window_memory, seen.memory);
}

static void sample_disk(void) {
    struct statvfs space;
    seen.disk = disk_in_use(given.watched, given.watched_count);
    raise_to(&seen.peak_disk, seen.disk);
    if (given.watched_count && statvfs(given.watched[0], &space) == 0 && space.f_blocks) {
        bytes left = (bytes)space.f_bavail * space.f_frsize;
        if (seen.least_free < 0 || left < seen.least_free) seen.least_free = left;
    }
}

static void print_sample(double seconds) {
    printf("{\"sample\": [%.3f, %lld, %lld]}\n", seconds, seen.window_memory, seen.disk);
    fflush(stdout);
    seen.window_memory = seen.memory;
}

static const char *limit_passed(double seconds) {
    if (seen.peak_memory > given.memory) return "memory";
    if (seen.peak_disk > given.disk) return "disk";
    return seconds > given.seconds ? "time" : NULL;
}

/* True once the command itself has ended. The kernel's own peak catches what fell between two samples. */
static bool reap(pid_t command, int *status, int flags) {
    bool ended = false;
    int child_status;
    struct rusage usage;
    for (pid_t child; (child = wait4(-1, &child_status, flags | __WALL, &usage)) > 0;) {
        raise_to(&seen.peak_memory, usage.ru_maxrss * 1024LL);
        raise_to(&seen.window_memory, usage.ru_maxrss * 1024LL);
        if (child == command) *status = child_status, ended = true;
    }
    return ended;
}

/* Returns why the run is over. Signals arrive only while it waits, so none is missed. */
static const char *watch(pid_t command, int output, double start, int *status) {
    int alive = open(given.alive, O_RDONLY | O_CLOEXEC);
    if (alive < 0) fault(given.alive);
    struct pollfd pipe = {.fd = output, .events = POLLIN};
    sigset_t unblocked;
    sigemptyset(&unblocked);
    double next_memory = start, next_disk = start + smaller(given.disk_poll, 0.25), next_report = start;
    while (!reap(command, status, WNOHANG)) {
        if (now() >= next_memory) {
            double before = own_cpu();
            sample_memory();
            next_memory = now() + smaller(larger(0.01, (own_cpu() - before) / SAMPLING_SHARE), 2);
        }
        if (now() >= next_disk) {
            double before = own_cpu();
            sample_disk();
            next_disk = now() + larger(given.disk_poll, smaller((own_cpu() - before) / SAMPLING_SHARE, 60));
        }
        double seconds = now() - start;
        if (limit_passed(seconds)) return limit_passed(seconds);
        if (now() >= next_report) {
            print_sample(seconds);
            next_report = now() + smaller(larger(0.1, seconds / 100), 10);
        }
        /* The judge holds this lock while it lives, so even SIGKILL leaves nothing running. */
        if (cancelled || flock(alive, LOCK_SH | LOCK_NB) == 0) return "cancelled";
        double pause = larger(0, smaller(smaller(next_memory, next_disk), start + given.seconds) - now());
        struct timespec timeout = {(time_t)pause, (long)((pause - (time_t)pause) * 1e9)};
        if (ppoll(&pipe, 1, &timeout, &unblocked) > 0 && !take_output(output)) pipe.fd = -1;
    }
    return "exit";
}

/* Under cgroup v2 or v1; -1 if neither has it. */
static long long cgroup_number(const char *v2, const char *v1, const char *label) {
    char text[1024];
    bool found = read_small(text, sizeof text, "/sys/fs/cgroup/%s", v2) ||
                 read_small(text, sizeof text, "/sys/fs/cgroup/memory/%s", v1);
    return found ? number_after(text, label) : -1;
}

static void print_report(const char *ended_by, int status, int exec_error, double seconds) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    double cpu = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    printf("{\"ended_by\": \"%s\", \"exit_status\": %d, \"signal\": %d, \"exec_error\": %d, ", ended_by,
           WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0, exec_error);
    printf("\"seconds\": %.3f, \"cpu_seconds\": %.3f, \"peak_memory\": %lld, \"peak_disk\": %lld, ", seconds, cpu,
           seen.peak_memory, seen.peak_disk);
    printf("\"cgroup_peak\": %lld, \"oom_kills\": %lld, \"least_free\": %lld, \"output_bytes\": %lld, ",
           cgroup_number("memory.peak", "memory.max_usage_in_bytes", ""),
           cgroup_number("memory.events", "memory.oom_control", "oom_kill "), seen.least_free, seen.output);
    printf("\"descriptors\": %lld, ", (long long)given.descriptors);
    print_programs_seen();
    printf(", \"head\": \"");
    print_hex(seen.head, smaller(seen.output, KEPT_OUTPUT));
    printf("\", \"tail\": \"");
    for (bytes i = larger(KEPT_OUTPUT, seen.output - KEPT_OUTPUT); i < seen.output; i++)
        print_hex(&seen.tail[i % KEPT_OUTPUT], 1);
    printf("\"}\n");
}

/* What preflight asks of a container that may hold no other program. */
static int show_files(char **paths) {
    for (; *paths; paths++) {
        char text[8192];
        printf("== %s\n%s\n", *paths, read_small(text, sizeof text, "%s", *paths) ? text : "");
    }
    return 0;
}

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "show") == 0) return show_files(words + 2);
    if (getpid() != 1) fault("it must be process 1, since it ends every other");
    read_options(count, words);
    limit_descriptors();
    prctl(PR_SET_DUMPABLE, 0); /* so that a command run as root cannot write to our report */
    sigset_t handled;
    sigemptyset(&handled);
    for (const int *number = (const int[]){SIGCHLD, SIGTERM, 0}; *number; number++) {
        sigaction(*number, &(struct sigaction){.sa_handler = on_signal}, NULL);
        sigaddset(&handled, *number);
    }
    sigprocmask(SIG_BLOCK, &handled, NULL);
    for (int i = 0; i < given.scratch_count; i++) hand_over(given.scratch[i], given.how.user);

    int ends[2], status = 0, exec_error = 0;
    if (pipe2(ends, O_CLOEXEC) || fchmod(ends[1], 0666)) fault("pipe"); /* so that /dev/stderr can be opened */
    given.how.output = ends[1];
    double start = now();
    pid_t command = launch(&given.how, &exec_error);
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    const char *ended_by = watch(command, ends[0], start, &status);
    double seconds = now() - start;

    kill(-1, SIGSTOP); /* the last sample counts too, so hold still what is left */
    sample_memory();
    sample_disk();
    kill(-1, SIGKILL);
    reap(command, &status, 0);
    while (take_output(ends[0])) {}
    if (strcmp(ended_by, "exit") == 0 && limit_passed(seconds)) ended_by = limit_passed(seconds);
    for (int i = 0; i < given.scratch_count; i++) clear_folder(given.scratch[i], given.kept, i ? 0 : given.kept_count);
    print_sample(seconds);
    print_report(ended_by, status, exec_error, seconds);
    return 0;
}
