#include "devices/cpu/mapping.h"

#include <new>
#include <sys/mman.h>

namespace headrace::cpu_device {

Mapping::~Mapping() {
  if (data_)
    munmap(data_, size_);
}

void Mapping::replace(std::size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    throw std::bad_alloc();
  if (data_)
    munmap(data_, size_);
  data_ = static_cast<std::byte*>(pages);
  size_ = size;
}

} // namespace headrace::cpu_device
