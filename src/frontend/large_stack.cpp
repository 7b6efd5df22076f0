#include "frontend/large_stack.h"

#include <future>
#include <pthread.h>
#include <system_error>

namespace headrace::frontend {

// std::thread cannot size a stack, and llvm::thread aborts when it cannot start.
void run_on_large_stack(const std::function<void()>& work) {
  // Only the pages that are touched cost anything.
  constexpr std::size_t stack_bytes = std::size_t{512} << 20;
  using Task = std::packaged_task<void()>;
  Task task(work);
  const auto run = [](void* argument) -> void* {
    (*static_cast<Task*>(argument))();
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start the compiler");
  pthread_join(thread, nullptr);
  task.get_future().get();
}

} // namespace headrace::frontend
