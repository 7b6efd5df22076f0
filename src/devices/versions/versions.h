#pragma once

#include "devices/versions/background.h"
#include "devices/versions/specialiser.h"
#include "support/settings.h"

#include <memory>
#include <mutex>
#include <utility>

namespace headrace {

/// The versions of one kernel on one device, and the policy that adds to them. `Version` is a
/// KernelVersion with that device's code. None is ever removed, so launches read them without a
/// lock. It lives in a shared_ptr, because a background job may outlive the kernel.
template <class Version>
class Versions : public std::enable_shared_from_this<Versions<Version>> {
public:
  /// Throws if it fails, as it soon does once `cancelled` is true. That may be null.
  using Compile =
      std::function<Version(const KernelVersion& wanted, const std::atomic<bool>* cancelled)>;

  /// `places` are those of the observed values that a version may assume.
  Versions(Compile compile, std::vector<std::size_t> places, Specialise specialise)
      : compile_(std::move(compile)), places_(std::move(places)), specialise_(specialise),
        specialiser_(places_) {}
  Versions(const Versions&) = delete;
  Versions& operator=(const Versions&) = delete;
  ~Versions() {
    for (const Node* node = newest_; node;)
      delete std::exchange(node, node->older);
  }

  const Version& add(Version version) {
    auto* node = new Node{std::move(version), newest_};
    while (!newest_.compare_exchange_weak(node->older, node)) {
    }
    return node->version;
  }

  /// There must be one.
  [[nodiscard]] const Version* newest() const { return &newest_.load()->version; }

  /// Of those that can run the launch, a tuned one that assumes the most. Null if none can.
  [[nodiscard]] const Version* best_for(const Observation& launch) const {
    const Version* best = nullptr;
    for (const Node* node = newest_; node; node = node->older)
      if ((!best || node->version.outranks(*best)) && node->version.assumptions.hold_for(launch))
        best = &node->version;
    return best;
  }

  /// The version to run, which it compiles now if it must.
  const Version& for_launch(const Observation& launch) {
    const Version* best = best_for(launch);
    Assumptions wanted{launch.distinct_buffers, launch.is_small, {}};
    if (specialise_ == Specialise::always && exact_versions_ < most_exact_versions) {
      for (const std::size_t place : places_)
        wanted.values.push_back({place, launch.values[place]});
      if (!best || !best->tuned || !best->assumptions.include(wanted)) {
        ++exact_versions_;
        return add(compile_({wanted, true}, nullptr));
      }
    }
    return best ? *best : add(compile_({wanted, false}, nullptr));
  }

  /// Whether `record` does anything.
  [[nodiscard]] bool wants_times() const { return specialise_ == Specialise::background; }

  /// As Specialiser::record. It starts to compile another version when one has been earned.
  void record(const Observation& launch, bool is_new, const Version& version,
              std::chrono::nanoseconds time) {
    if (!wants_times())
      return;
    const std::unique_lock lock(specialiser_mutex_, std::try_to_lock);
    if (!lock)
      return;
    // What runs while a version is on its way is no evidence that another is needed.
    const bool is_compiling = !compiling_.expired();
    specialiser_.record(launch, is_new, version, time);
    if (is_compiling)
      specialiser_.discard_period();
    else if (std::optional<Assumptions> steady = specialiser_.end_period())
      compile_in_background(std::move(*steady));
  }

private:
  /// Bounds the memory that Specialise::always takes when an argument keeps changing.
  static constexpr unsigned most_exact_versions = 1024;

  struct Node {
    Version version;
    const Node* older;
  };

  void compile_in_background(Assumptions assumptions) {
    guard_exit();
    auto wanted = std::make_shared<const KernelVersion>(std::move(assumptions), true);
    compiling_ = wanted;
    run_in_background([weak = this->weak_from_this(), wanted](const std::atomic<bool>& cancelled) {
      try {
        if (const auto self = weak.lock())
          self->add(self->compile_(*wanted, &cancelled));
      } catch (const std::exception&) {
        return; // The versions that there are give the same results.
      }
    });
  }

  Compile compile_;
  std::vector<std::size_t> places_;
  Specialise specialise_;
  std::atomic<const Node*> newest_ = nullptr;
  std::atomic<unsigned> exact_versions_ = 0;

  std::mutex specialiser_mutex_; ///< Only ever tried: a launch that finds it held goes uncounted.
  Specialiser specialiser_;
  std::weak_ptr<const KernelVersion> compiling_; ///< Alive as long as its background job.
};

} // namespace headrace
