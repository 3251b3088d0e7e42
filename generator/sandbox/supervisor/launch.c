/* Starts the command without the supervisor's privileges. */
#include "supervisor.h"

#include <grp.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/random.h>

enum { I386_EXECVE = 11, I386_EXECVEAT = 358, X32_CALLS = 0x40000000 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF_EQUAL(value, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, then, otherwise)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)

/* Allows only an execve that carries `password` in an unused argument. The exec itself wipes it. */
static int allow_one_exec(unsigned password) {
    struct sock_filter rules[] = {
        LOAD(arch), IF_EQUAL(AUDIT_ARCH_I386, 0, 5),
        LOAD(nr), IF_EQUAL(I386_EXECVE, 1, 0), IF_EQUAL(I386_EXECVEAT, 0, 1), REFUSE, ALLOW,
        LOAD(nr), BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, X32_CALLS, 4, 0), IF_EQUAL(SYS_execveat, 3, 0),
        IF_EQUAL(SYS_execve, 0, 3), LOAD(args[3]), IF_EQUAL(password, 1, 0), REFUSE, ALLOW,
    };
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof rules / sizeof *rules, rules});
}

static int drop_privileges(uid_t user) {
    for (int capability = 0; prctl(PR_CAPBSET_READ, capability) >= 0; capability++) {
        /* Root keeps what a package manager needs, and loses what reaches into other processes. */
        bool installs = capability <= CAP_SETUID || capability == CAP_SETFCAP;
        if ((user || !installs) && prctl(PR_CAPBSET_DROP, capability)) return -1;
    }
    /* Older engines make every capability inheritable, and root would get those back at the exec. */
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[2];
    if (syscall(SYS_capget, &header, sets)) return -1;
    sets[0].inheritable = sets[1].inheritable = 0;
    return syscall(SYS_capset, &header, sets) || setgroups(0, NULL) || setgid(user) || setuid(user);
}

/* `exec_error` is the errno of a command that could not be executed, which is the command's fault. */
pid_t launch(const struct launch *how, int *exec_error) {
    int errors[2], error = 0;
    unsigned password;
    if (pipe2(errors, O_CLOEXEC) || getrandom(&password, sizeof password, 0) < 0) fault("launch");
    pid_t child = fork();
    if (child < 0) fault("fork");
    if (child == 0) {
        sigset_t none;
        sigemptyset(&none);
        int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
        bool failed = sigprocmask(SIG_SETMASK, &none, NULL) || setsid() < 0 || dup2(nothing, 0) < 0 ||
                      dup2(how->output, 1) < 0 || dup2(how->output, 2) < 0 || drop_privileges(how->user) ||
                      (how->one_exec && allow_one_exec(password));
        if (!failed) syscall(SYS_execve, how->command[0], how->command, environ, (unsigned long)password);
        error = failed ? -errno : errno;
        _exit(write(errors[1], &error, sizeof error) < 0 ? 126 : 127);
    }
    close(errors[1]);
    if (read(errors[0], &error, sizeof error) < 0) fault("launch");
    close(errors[0]);
    if (error < 0) errno = -error, fault("confining the command");
    *exec_error = error;
    return child;
}
