#pragma once

#include "api/opencl/errors.h"

#include <atomic>
#include <utility>

namespace headrace::opencl {

extern const cl_icd_dispatch dispatch_table;

/// What every object that the host can name starts with. `Object` must have no virtual function,
/// because the ICD loader expects the dispatch table in its first word.
template <class Object, class Pointer, cl_int invalid>
class Handle {
public:
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  /// Null if `pointer` is null or names an object of another type.
  static Object* find(Pointer pointer) {
    static_assert(!std::is_polymorphic_v<Object>);
    auto* handle = reinterpret_cast<Handle*>(pointer);
    return handle && handle->tag_ == tag ? static_cast<Object*>(handle) : nullptr;
  }

  static Object& from(Pointer pointer, cl_int otherwise = invalid) {
    Object* object = find(pointer);
    require(object != nullptr, otherwise);
    return *object;
  }

  [[nodiscard]] Pointer handle() const {
    return reinterpret_cast<Pointer>(const_cast<Handle*>(this));
  }
  [[nodiscard]] cl_uint references() const { return references_; }

  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete static_cast<Object*>(this);
  }

private:
  friend Object;

  Handle() = default;
  /// Until its memory is reused, a released handle is refused as any other bad one is.
  ~Handle() { tag_ = 0; }

  static constexpr cl_uint tag = 0x48526300 - invalid;

  [[maybe_unused]] const cl_icd_dispatch* dispatch_ = &dispatch_table;
  volatile cl_uint tag_ = tag;
  std::atomic<cl_uint> references_ = 1;
};

/// One reference to an object, or to none.
template <class Object>
class Ref {
public:
  Ref() = default;
  explicit Ref(Object& object) : object_(&object) { object_->retain(); }
  Ref(const Ref& other) : object_(other.object_) {
    if (object_)
      object_->retain();
  }
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(const Ref&) = delete;
  ~Ref() {
    if (object_)
      object_->release();
  }

  template <class... Arguments>
  static Ref make(Arguments&&... arguments) {
    Ref made;
    made.object_ = new Object(std::forward<Arguments>(arguments)...);
    return made;
  }

  explicit operator bool() const { return object_ != nullptr; }
  Object& operator*() const { return *object_; }
  Object* operator->() const { return object_; }
  [[nodiscard]] auto handle() const { return object_ ? object_->handle() : nullptr; }

  /// Hands the reference over to the host.
  [[nodiscard]] auto give() && { return std::exchange(object_, nullptr)->handle(); }

private:
  Object* object_ = nullptr;
};

} // namespace headrace::opencl
