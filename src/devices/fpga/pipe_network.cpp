#include "devices/fpga/pipe_network.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace headrace::fpga_device {
namespace {

const std::string& other_end(const PipeWait& wait) {
  return wait.is_write ? wait.pipe->reader : wait.pipe->writer;
}

} // namespace

void Pipe::push(const void* word) {
  std::memcpy(&bytes_[(oldest_ + size_++) % depth * word_bytes], word, word_bytes);
}

void Pipe::peek(void* word) const {
  std::memcpy(word, &bytes_[oldest_ * word_bytes], word_bytes);
}

void Pipe::pop() {
  oldest_ = (oldest_ + 1) % depth;
  --size_;
}

PipeNetwork::Presence::Presence(PipeNetwork& network, std::string kernel)
    : network_(network), kernel_(std::move(kernel)) {
  Lock lock(network_.mutex);
  network_.changed.wait(lock, [this] { return network_.present_.insert(kernel_).second; });
  network_.changed.notify_all();
}

PipeNetwork::Presence::~Presence() {
  const Lock lock(network_.mutex);
  network_.present_.erase(kernel_);
  network_.changed.notify_all();
}

Pipe& PipeNetwork::attach(const std::string& kernel, const PipeEnd& end) {
  Pipe& pipe = pipes_.try_emplace(end.name, end.name, end.word_bytes, end.depth).first->second;
  (end.is_write ? pipe.writer : pipe.reader) = kernel;
  attached_.insert(kernel);
  return pipe;
}

bool PipeNetwork::lacks_other_end(const PipeWait& wait) const {
  return !other_end(wait).empty() && !present_.contains(other_end(wait));
}

std::chrono::milliseconds PipeNetwork::patience(std::span<const PipeWait> waits) const {
  const auto is_lacking = [this](const PipeWait& wait) { return lacks_other_end(wait); };
  return std::ranges::any_of(waits, is_lacking) ? patience_ : std::chrono::milliseconds{0};
}

std::string PipeNetwork::declare_deadlock(std::span<const PipeWait> waits) {
  std::set<std::string> lines;
  for (const PipeWait& wait : waits) {
    std::string line =
        fmt::format("  kernel '{}' waits to {} pipe '{}' at {}:{}; it holds {} of {} words",
                    wait.kernel, wait.is_write ? "write" : "read", wait.pipe->name,
                    wait.position->file, wait.position->line, wait.pipe->size(), wait.pipe->depth);
    if (lacks_other_end(wait))
      line += fmt::format(", and '{}' is not running", other_end(wait));
    lines.insert(std::move(line));
  }
  for (auto& [name, pipe] : pipes_)
    pipe.clear();
  return fmt::format("deadlock on pipes:\n{}", fmt::join(lines, "\n"));
}

} // namespace headrace::fpga_device
