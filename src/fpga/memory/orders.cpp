#include "fpga/memory/orders.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

void number_fields(ArrayRef<const SourceAccess*> stores, Kernel& kernel, Dependences& dependences) {
  IntEqClasses fields(stores.size());
  for (const auto [second, store] : enumerate(stores))
    for (unsigned first = 0; first < second; ++first)
      if (!dependences.are_apart(*stores[first]->instruction, *store->instruction))
        fields.join(first, second);
  fields.compress();
  for (const auto [index, store] : enumerate(stores))
    kernel.accesses[store->access].field = fields[index];
}

} // namespace

std::vector<Order> find_orders(ArrayRef<SourceAccess> accesses, bool repeats, const Kernel& kernel,
                               Dependences& dependences) {
  std::vector<Order> orders;
  const auto carry = [&](const SourceAccess& from, const SourceAccess& to) {
    if (!repeats)
      return;
    const std::optional<unsigned> distance =
        from.object ? dependences.distance(*from.instruction, *to.instruction, *from.object) : 1;
    if (distance)
      orders.push_back({from.access, to.access, *distance});
  };
  for (const auto [position, second] : enumerate(accesses)) {
    for (const SourceAccess& first : accesses.take_front(position)) {
      const bool share_target =
          kernel.accesses[first.access].target == kernel.accesses[second.access].target;
      if (!first.object && !second.object) {
        orders.push_back({first.access, second.access});
        if (share_target)
          carry(second, first);
      }
      if (!first.object || !second.object ||
          (isa<LoadInst>(first.instruction) && isa<LoadInst>(second.instruction)))
        continue;
      // The mode for overlapping buffers runs the same schedule, one iteration at a time.
      const bool may_alias = kernel.has_ordered_mode &&
                             first.object->kind == Object::Kind::buffer &&
                             second.object->kind == Object::Kind::buffer;
      if (may_alias ||
          (share_target && dependences.meet_at_once(*first.instruction, *second.instruction)))
        orders.push_back({first.access, second.access});
      else if (share_target)
        carry(first, second);
      if (share_target)
        carry(second, first);
    }
  }
  return orders;
}

void choose_buffer_storage(ArrayRef<SourceAccess> accesses, Kernel& kernel,
                           Dependences& dependences) {
  DenseMap<const Object*, std::vector<const SourceAccess*>> stores;
  for (const SourceAccess& store : accesses) {
    if (!isa<StoreInst>(store.instruction))
      continue;
    Storage& storage = kernel.memories[store.object->memory].storage;
    const auto is_fed = [&](const SourceAccess& load) {
      return load.object == store.object && isa<LoadInst>(load.instruction) &&
             dependences.feeds(*store.instruction, *load.instruction, *store.object);
    };
    if (storage == Storage::streamed_buffer && any_of(accesses, is_fed))
      storage = Storage::cached_buffer;
    if (store.object->kind == Object::Kind::buffer)
      stores[store.object].push_back(&store);
  }
  for (const auto& [_, own] : stores)
    number_fields(own, kernel, dependences);
}

bool needs_ordered_mode(const Objects& objects, const FpgaRequest& request) {
  unsigned used = 0;
  bool is_written = false;
  for (const Object& object : objects.all()) {
    if (object.kind != Object::Kind::buffer || !object.parameter ||
        request.kernel.parameters[*object.parameter].is_restrict)
      continue;
    used += object.is_read || object.is_written;
    is_written |= object.is_written;
  }
  return !request.distinct_buffers && used > 1 && is_written;
}

} // namespace headrace::fpga
