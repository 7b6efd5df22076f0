#pragma once

#include "runtime/fpga_design.h"

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace headrace::fpga_device {

/// The words in one pipe. They stay there between launches.
class Pipe {
public:
  Pipe(std::string name, std::size_t word_bytes, std::size_t depth)
      : name(std::move(name)), word_bytes(word_bytes), depth(depth), bytes_(word_bytes * depth) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Whether a write, or else a read, could take place.
  [[nodiscard]] bool allows(bool is_write) const { return is_write ? size_ < depth : size_ > 0; }

  void push(const void* word);
  void peek(void* word) const;
  void pop();
  void clear() { size_ = 0; }

  const std::string name;
  const std::size_t word_bytes;
  const std::size_t depth;
  std::string reader; ///< The kernel's name; empty if there is none.
  std::string writer;

private:
  std::vector<std::byte> bytes_;
  std::size_t oldest_ = 0;
  std::size_t size_ = 0;
};

struct PipeWait {
  std::string_view kernel;
  Pipe* pipe;
  bool is_write;
  const SourcePosition* position;
};

/// The pipes of one program and the kernels that are running on them.
class PipeNetwork {
public:
  using Lock = std::unique_lock<std::mutex>;

  /// A kernel's launch. Hardware has one copy of a kernel, so this waits for its previous launch.
  class Presence {
  public:
    Presence(PipeNetwork& network, std::string kernel);
    Presence(const Presence&) = delete;
    Presence& operator=(const Presence&) = delete;
    ~Presence();

  private:
    PipeNetwork& network_;
    std::string kernel_;
  };

  explicit PipeNetwork(std::chrono::milliseconds patience) : patience_(patience) {}

  /// Gives `kernel` one end of a pipe. All ends are attached before any kernel runs.
  Pipe& attach(const std::string& kernel, const PipeEnd& end);

  // The rest needs the lock.

  [[nodiscard]] std::size_t kernels_present() const { return present_.size(); }
  [[nodiscard]] bool is_complete() const { return present_.size() == attached_.size(); }

  /// How long to go on when all kernels that are present wait like this. That is no time at all,
  /// unless the host could yet launch the kernel at the other end of one of these pipes.
  [[nodiscard]] std::chrono::milliseconds patience(std::span<const PipeWait> waits) const;

  /// The message for a deadlock. Empties all pipes, so that later launches start afresh.
  std::string declare_deadlock(std::span<const PipeWait> waits);

  std::mutex mutex;
  std::condition_variable changed; ///< Notified when a kernel comes or goes, among other times.

private:
  [[nodiscard]] bool lacks_other_end(const PipeWait& wait) const;

  std::chrono::milliseconds patience_;
  std::map<std::string, Pipe> pipes_;
  std::set<std::string> attached_;
  std::set<std::string> present_;
};

} // namespace headrace::fpga_device
