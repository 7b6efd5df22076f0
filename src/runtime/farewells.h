#pragma once

#include <forward_list>
#include <functional>
#include <mutex>

namespace headrace {

/// Functions to call, newest first, when the object that holds them is destroyed.
class Farewells {
public:
  ~Farewells() {
    for (const std::function<void()>& farewell : farewells_)
      farewell();
  }

  void add(std::function<void()> farewell) {
    const std::scoped_lock lock(mutex_);
    farewells_.push_front(std::move(farewell));
  }

private:
  std::mutex mutex_;
  std::forward_list<std::function<void()>> farewells_;
};

} // namespace headrace
