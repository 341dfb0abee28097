// dispatch GROUPS BUFFER...: runs a Metal kernel's workgroups in turn, with a thread for each of 64
// lanes. Each BUFFER is a file, which the kernel reads and writes in place.

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>
#include <vector>

void lane(unsigned group, unsigned index, char **buffers);

static pthread_barrier_t barrier;

namespace metal {
enum class mem_flags { mem_threadgroup };
void threadgroup_barrier(mem_flags) { pthread_barrier_wait(&barrier); }
}

int main(int count, char **arguments) {
    std::vector<char *> buffers;
    for (int i = 2; i < count; i++) {
        int file = open(arguments[i], O_RDWR);
        buffers.push_back((char *)mmap(0, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    }
    pthread_barrier_init(&barrier, 0, 64);
    for (int group = 0; group < atoi(arguments[1]); group++) {
        std::vector<std::thread> lanes;
        for (unsigned index = 0; index < 64; index++) lanes.emplace_back(lane, group, index, buffers.data());
        for (auto &each : lanes) each.join();
    }
}
